// How fresh each clone is, and what has been edited in it.

import { RefreshCw } from "lucide-react";
import type { CloneFreshness, CloneOutcome, CodeClone } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Status, type StatusName } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted, humanise } from "../../kit/words";
import { Remedies } from "./CloneActions";
import { Daily } from "./Daily";
import { NoClones } from "./Folders";
import { useClones } from "./useClones";
import "./clones.css";
import { ago } from "../../kit/time";

const STATUS: Record<CloneFreshness, StatusName> = {
  reading: "running",
  current: "ok",
  unchecked: "not_run",
  behind: "warn",
  ahead: "info",
  diverged: "needs_you",
  pinned: "info",
  local: "off",
  missing: "fail",
  broken: "fail",
};

export function CodeLibrary() {
  const clones = useClones();
  return (
    <Section
      title="Code library"
      about={<>Repositories that you have cloned to learn from. {!!clones.data?.length && <Daily />}</>}
      actions={!!clones.data?.length && <Actions clones={clones.data} />}
    >
      <Answered query={clones}>
        {(all) =>
          all.length > 0 ? (
            <ul className="card rows code-library">
              {all.map((clone) => (
                <Row key={clone.id} clone={clone} />
              ))}
            </ul>
          ) : (
            <NoClones />
          )
        }
      </Answered>
    </Section>
  );
}

/** `said` is given those that went well. */
function tell(outcomes: CloneOutcome[], said: (fine: CloneOutcome[]) => string) {
  const [first, ...others] = outcomes.filter(({ problem }) => problem);
  const more = others.length > 0 ? ` ${counted(others.length, "other")} failed too.` : "";
  if (first) toast("fail", `${first.name}: ${first.problem}${more}`);
  const fine = outcomes.filter(({ problem }) => !problem);
  if (fine.length > 0) toast("ok", said(fine));
}

function Actions({ clones }: { clones: CodeClone[] }) {
  const check = useCommand("clones_check", {
    done: (outcomes) =>
      tell(outcomes, (fine) => `Checked ${fine.length}: ${fine.filter((one) => one.commits).length || "none"} behind`),
  });
  const update = useCommand("clones_update", {
    done: (outcomes) => tell(outcomes, (fine) => `Updated ${counted(fine.length, "clone")}`),
  });
  const stop = useCommand("clones_stop", { says: "Stopped" });
  const behind = clones.filter(({ freshness }) => freshness === "behind").map(({ id }) => id);
  if (check.isPending || update.isPending || clones.some(({ work }) => work === "checking"))
    return <Button onClick={() => stop.mutate({})}>Stop</Button>;
  return (
    <>
      {behind.length > 1 && (
        <Button onClick={() => update.mutate({ clones: behind })}>Update {behind.length} clones</Button>
      )}
      <Button icon={RefreshCw} onClick={() => check.mutate({ clones: clones.map(({ id }) => id) })}>
        Check for updates
      </Button>
    </>
  );
}

function Row({ clone }: { clone: CodeClone }) {
  const { name, remote, branch, committedAt, checkedAt, edits, problem, work } = clone;
  const apart = clone.freshness === "diverged" && `${clone.ahead} ahead, ${clone.behind} behind`;
  const facts = [
    branch,
    apart,
    committedAt && `last commit ${ago(committedAt)}`,
    checkedAt && `checked ${ago(checkedAt)}`,
  ];
  return (
    <li>
      <div className="grow">
        <p className="clip" title={clone.path}>
          <strong>{name}</strong> <span className="faint">{remote}</span>
        </p>
        <p className="faint">
          {facts.filter(Boolean).join(" · ")}
          {edits && <span className="badge">{edits}</span>}
        </p>
        {problem && <p className="field-failure">{problem}</p>}
      </div>
      <Remedies clone={clone} />
      {work ? (
        <Status is="running">{humanise(work)}</Status>
      ) : (
        <Status is={STATUS[clone.freshness]}>{clone.standing}</Status>
      )}
    </li>
  );
}
