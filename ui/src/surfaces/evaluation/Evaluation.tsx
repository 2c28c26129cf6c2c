// One evaluation in the list, which opens on its report.

import { ChevronDown, ChevronRight, Trash2 } from "lucide-react";
import { useState } from "react";
import type { EvalListing } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Status } from "../../kit/Status";
import { when } from "../../kit/time";
import { modelParts } from "../../kit/words";
import { Report } from "./Report";

export function Evaluation({ listing, newest }: { listing: EvalListing; newest: boolean }) {
  const { id: evaluation, progress, measured, stages, right, recheckOf } = listing;
  const [opened, setOpened] = useState<boolean | null>(null);
  const [removing, setRemoving] = useState(false);
  const stop = useCommand("eval_stop", { says: "Stopped. What was measured is kept" });
  const resume = useCommand("eval_resume", { says: "Going on with what is lacking" });
  const remove = useCommand("eval_remove", { says: `Evaluation ${evaluation} removed` });
  const { name, route } = modelParts(listing.model);
  const isOpen = opened ?? newest;
  const about = [`Evaluation ${evaluation}`, route, when(listing.startedAt), recheckOf && `Recheck of ${recheckOf}`];
  return (
    <li className="block" aria-label={`Evaluation ${evaluation}`}>
      <div className="line">
        <IconButton
          label={`Report of evaluation ${evaluation}`}
          icon={isOpen ? ChevronDown : ChevronRight}
          aria-expanded={isOpen}
          onClick={() => setOpened(!isOpen)}
        />
        <div className="grow">
          <div className="line wrap">
            <h3 className="clip">{name}</h3>
            {progress === "finished" ? (
              <Status
                is={right.value === stages ? "ok" : "warn"}
              >{`${right.floor ? "≥ " : ""}${right.value} of ${stages} right`}</Status>
            ) : (
              <Status is={progress === "running" ? "running" : "not_run"}>{`${measured} of ${stages} measured`}</Status>
            )}
          </div>
          <p className="faint clip">{listing.doing || about.filter(Boolean).join(" · ")}</p>
        </div>
        {progress === "stopped" && (
          <Button title={listing.lacking ?? undefined} onClick={() => resume.mutate({ evaluation })}>
            Resume
          </Button>
        )}
        {progress === "running" ? (
          <Button busy={stop.isPending} onClick={() => stop.mutate({ evaluation })}>
            Stop
          </Button>
        ) : (
          <IconButton label={`Remove evaluation ${evaluation}`} icon={Trash2} onClick={() => setRemoving(true)} />
        )}
      </div>
      {isOpen && <Report evaluation={evaluation} files={listing.files} />}
      {removing && (
        <Confirm
          title={`Remove evaluation ${evaluation}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ evaluation, keepResults: false })}
          onClose={() => setRemoving(false)}
        >
          Its results go, with the apps that it built in its scratch folder. What it cost stays in Costs.
        </Confirm>
      )}
    </li>
  );
}
