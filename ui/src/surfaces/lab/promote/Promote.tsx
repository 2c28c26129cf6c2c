// Taking a variant out of the Lab: how it did, and then a commit of it, or its use in Whittle.

import "./promote.css";
import { useQuery } from "@tanstack/react-query";
import { GitBranchPlus } from "lucide-react";
import { useState } from "react";
import type { VariantResult } from "../../../api/bindings";
import { ask, useAnswer } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Dialog } from "../../../kit/Dialog";
import { Select } from "../../../kit/fields";
import { Segments } from "../../../kit/Segments";
import { Status } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { saveTyping } from "../typing";
import { Adopting } from "./Adopting";
import { Committing } from "./Committing";
import type { Chosen } from "./parts";

export function Promote(props: { experiment: number; variant: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        icon={GitBranchPlus}
        title={`Promote ${props.variant}`}
        data-command={`Promote ${props.variant}`}
        onClick={async () => setOpen(await saveTyping(props.experiment))}
      >
        Promote
      </Button>
      {open && <PromoteDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** No event tells of a commit made elsewhere, so each opening asks again. */
const AFRESH = { staleTime: 0, gcTime: 0 };

const WAYS = { adopt: "Use it in Whittle", commit: "Commit it" };

function PromoteDialog({ experiment, variant: open, onClose }: Chosen) {
  // A narrow window shows the results without the variants' tabs, so the winner may not be the open one.
  const [variant, setVariant] = useState(open);
  const names = useAnswer("experiment", { experiment }).data?.variants.map(({ name }) => name) ?? [];
  const choices = names.map((name) => ({ value: name, label: name }));
  return (
    <Dialog title={`Promote ${variant}`} onClose={onClose}>
      <div className="stack promote">
        {names.length > 1 && (
          <Select aria-label="Variant to promote" value={variant} choices={choices} onChange={setVariant} />
        )}
        <Ways key={variant} experiment={experiment} variant={variant} onClose={onClose} />
      </div>
    </Dialog>
  );
}

function Ways(chosen: Chosen) {
  const { experiment, variant } = chosen;
  const promotion = useQuery({ ...ask("promotion", { experiment, variant }), ...AFRESH });
  const adoption = useQuery({ ...ask("adoption", { experiment, variant }), ...AFRESH });
  const [way, setWay] = useState<keyof typeof WAYS>("adopt");
  return (
    <Answered query={promotion}>
      {(planned) => (
        <>
          <Results results={planned.results} />
          {adoption.data && <Segments of="Promote" choices={WAYS} value={way} onChange={setWay} />}
          {adoption.data && way === "adopt" ? (
            <Adopting {...chosen} adoption={adoption.data} />
          ) : (
            !adoption.isPending && <Committing {...chosen} {...planned} lookAgain={promotion.refetch} />
          )}
        </>
      )}
    </Answered>
  );
}

function Results({ results }: { results: VariantResult[] }) {
  if (!results.some(({ judged }) => judged > 0))
    return <Status is="not_run">This text has no results yet, so nothing shows that it is better.</Status>;
  return (
    <ul className="promote-results" aria-label="Its results">
      {results.map(({ model, passed, judged, words }) => (
        <li key={model}>
          <Status is={judged === 0 ? "not_run" : passed === judged ? "ok" : "fail"} />
          <span className="clip mono" title={model}>
            {model}
          </span>
          <span className="soft digits">{words}</span>
        </li>
      ))}
    </ul>
  );
}
