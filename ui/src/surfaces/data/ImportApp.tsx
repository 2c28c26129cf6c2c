// Importing an app from a file, after a look at what it is and what it can do.

import "./data.css";
import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import type { ArchiveReview, Effect } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { moment } from "../../kit/locale";
import { Notice, Status } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { CLASSIFICATIONS, counted, humanise } from "../../kit/words";
import { openApp } from "../../shell/navigation";
import { joinScope } from "../../shell/scope";
import { AskedList } from "../apps/permissions/Asked";
import { Problems } from "./Problems";

const EFFECTS: [Effect, string][] = [
  ["external", "Reaches outside the app"],
  ["write", "Changes its own data"],
  ["read", "Reads its own data"],
];

export function ImportApp() {
  const inspect = useCommand("archive_inspect");
  return (
    <>
      <Button icon={Upload} data-command="Import an app" busy={inspect.isPending} onClick={() => inspect.mutate({})}>
        Import…
      </Button>
      {inspect.data && <ImportDialog review={inspect.data} onClose={inspect.reset} />}
    </>
  );
}

function ImportDialog({ review, onClose }: { review: ArchiveReview; onClose: () => void }) {
  const bring = useCommand("app_import", {
    done: (installed) => {
      if (installed.status !== "live") return;
      toast("ok", `${installed.app.name} is imported`);
      joinScope(installed.app.id);
      openApp(installed.app.id);
    },
  });
  const hasNamesake = useAnswer("apps", {}).data?.some((app) => app.name === review.name);
  const { problems, examples } = bring.data?.status === "failed" ? bring.data.report : review.report;
  const passes = problems.length === 0;
  return (
    <Dialog title="Import this app?" onClose={onClose}>
      <div className="stack broad">
        <div className="stack scrolls">
          <div className="line archive">
            <AppTile icon={review.icon} />
            <div className="grow">
              <h3>{review.name}</h3>
              <p className="soft">{review.description}</p>
            </div>
          </div>
          {passes && hasNamesake && (
            <Notice is="info">You have an app of this name. It stays as it is, and this one is added.</Notice>
          )}
          <dl className="card rows findings">
            <Finding name="Check">
              {!passes ? (
                <>
                  <Status is="fail">It fails, so it cannot be imported</Status>
                  <Problems problems={problems} />
                </>
              ) : (
                <Status is="ok">Passes, with {counted(examples.length, "example")}</Status>
              )}
            </Finding>
            {/* A failed check may not have got far enough to know these. */}
            {passes && (
              <>
                <Finding name="Capabilities">
                  <Capabilities review={review} />
                </Finding>
                <Finding name="What it can do">
                  <Operations review={review} />
                </Finding>
                <Finding name="Data">
                  <Rows review={review} />
                </Finding>
              </>
            )}
            <Finding name="File">
              <p className="mono">{review.path}</p>
              <p className="faint">Exported {moment(review.exportedAt)}</p>
            </Finding>
          </dl>
        </div>
        <div className="dialog-buttons">
          <Button disabled={bring.isPending} onClick={onClose}>
            Cancel
          </Button>
          <Button
            look="primary"
            shortcut="mod+enter"
            disabled={!passes}
            busy={bring.isPending}
            onClick={() => bring.mutate({ reviewed: review.release }, { onError: onClose })}
          >
            Import
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function Finding({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt className="soft">{name}</dt>
      <dd className="grow">{children}</dd>
    </div>
  );
}

function Capabilities({ review: { capabilities } }: { review: ArchiveReview }) {
  if (capabilities.length === 0) return "None. It asks for no hosts, folders or secrets.";
  return (
    <>
      <Status is="warn">It asks to reach outside its own data</Status>
      <AskedList capabilities={capabilities} />
      <p className="faint">Importing grants none of these. The app asks when it opens.</p>
    </>
  );
}

function Operations({ review }: { review: ArchiveReview }) {
  return EFFECTS.map(([effect, words]) => {
    const operations = review.report.operations.filter((operation) => operation.effect === effect);
    if (operations.length === 0) return null;
    return (
      <details key={effect} open={effect === "external"}>
        <summary>
          {words} <span className="faint">{counted(operations.length, "operation")}</span>
        </summary>
        <ul className="bullets soft">
          {operations.map(({ name, description }) => (
            <li key={name}>{description}</li>
          ))}
        </ul>
      </details>
    );
  });
}

function Rows({ review: { withData, tables, classification } }: { review: ArchiveReview }) {
  return (
    <>
      {!withData ? (
        <p>None. It starts empty.</p>
      ) : (
        tables.map(({ name, rows }) => (
          <p key={name}>
            {humanise(name)} <span className="faint digits">{counted(rows, "row")}</span>
          </p>
        ))
      )}
      <p className="faint">
        Classified as {CLASSIFICATIONS[classification].label}. {CLASSIFICATIONS[classification].meaning}
      </p>
    </>
  );
}
