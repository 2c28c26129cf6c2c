// One run: each step's state and result, as they come.

import { Play, Square } from "lucide-react";
import type { RunStatus, StepRun, WorkflowRun, WorkflowStepState } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { moment } from "../../kit/locale";
import { Status, type StatusName } from "../../kit/Status";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";

type Word = [StatusName, string];

const RUNS: Record<RunStatus, Word> = {
  running: ["running", "Running"],
  succeeded: ["ok", "Done"],
  failed: ["fail", "Failed"],
  cancelled: ["off", "Stopped"],
  skipped: ["off", "Skipped"],
  unknown: ["warn", "Unknown"],
};

const STEPS: Record<WorkflowStepState, Word> = {
  ...RUNS,
  not_run: ["not_run", "Not run"],
  denied: ["off", "Denied"],
  expired: ["warn", "Expired"],
};

export function RunWord({ status }: { status: RunStatus | null }) {
  const [name, word] = status ? RUNS[status] : STEPS.not_run;
  return <Status is={name}>{word}</Status>;
}

export function RunHeading({ run }: { run: WorkflowRun }) {
  const failed = run.steps.filter(({ state }) => state === "failed" || state === "denied").length;
  return (
    <>
      {run.status === "succeeded" && failed > 0 ? (
        <Status is="warn">Done, but for {counted(failed, "step")}</Status>
      ) : (
        <RunWord status={run.status} />
      )}
      <span className="grow faint">{moment(run.startedAt)}</span>
    </>
  );
}

/** `seen` is the fingerprint of the steps on screen. */
export function RunView({ run, seen }: { run: WorkflowRun; seen: string }) {
  const stop = useCommand("workflow_stop", { says: "Stopping" });
  const resume = useCommand("workflow_resume", { says: "Resumed" });
  return (
    <section className="card" aria-label="Run">
      <ol className="rows workflow-steps">
        <li role="status">
          <RunHeading run={run} />
          {run.status === "running" && (
            <Button icon={Square} onClick={() => stop.mutate({ run: run.id })}>
              Stop
            </Button>
          )}
          {run.resumable && (
            <Button icon={Play} busy={resume.isPending} onClick={() => resume.mutate({ run: run.id, seen })}>
              Resume
            </Button>
          )}
        </li>
        {run.steps.map((step) => (
          <StepState key={step.name} step={step} asking={run.asking && step.state === "running"} />
        ))}
      </ol>
    </section>
  );
}

function StepState({ step, asking }: { step: StepRun; asking: boolean }) {
  const [name, word] = asking ? (["needs_you", "Needs you"] as Word) : STEPS[step.state];
  const { about, result, note, attempts } = step;
  return (
    <li>
      <Status is={name}>{word}</Status>
      <div className="grow">
        <p>
          {about.description} <span className="faint">· {about.appName}</span>
          {attempts > 1 && <span className="faint"> · {attempts} tries</span>}
        </p>
        {note && <p className="soft prose">{note}</p>}
        {step.tooLarge && <p className="faint">Its result is too large to keep.</p>}
        {result !== null && typeof result !== "object" && <p className="soft prose">{`${result}`}</p>}
        {result !== null && typeof result === "object" && (
          <details>
            <summary className="faint">Result</summary>
            <pre className="mono">{JSON.stringify(result, null, 2)}</pre>
          </details>
        )}
      </div>
      {asking && (
        <a className="button" href={address({ at: "today" })}>
          Answer
        </a>
      )}
    </li>
  );
}
