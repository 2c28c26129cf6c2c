// A plan's steps: to edit before it starts and after it stops, and to watch while it runs.

import "../build/build.css";
import "./plans.css";
import { Plus } from "lucide-react";
import type { OpenPlan, PlanOwner } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { useEditing } from "./editing";
import { Step } from "./Step";
import { StepForm } from "./StepForm";
import { Stopped } from "./Stopped";
import { progressOf, stateOf } from "./words";

/** Fetches a plan that is known to exist. */
export function WithPlan({ owner, children }: { owner: PlanOwner; children: (open: OpenPlan) => React.ReactNode }) {
  return <Answered query={useAnswer("plan", { owner })}>{children}</Answered>;
}

export function PlanSteps({ open }: { open: OpenPlan }) {
  const { plan } = open;
  const editing = useEditing(open);
  const refusal = editing.refusalOf(null);
  return (
    <div className="stack plan">
      {plan.state === "stopped" && !open.working && <Stopped open={open} editing={editing} />}
      <ol className="card plan-steps" aria-label="Steps">
        {plan.steps.map((step) => (
          <Step key={step.id} step={step} open={open} editing={editing} />
        ))}
        {editing.form === "new" && (
          <li>
            <StepForm plan={plan} editing={editing} />
          </li>
        )}
      </ol>
      {refusal && <Notice is="warn">{refusal}</Notice>}
      {editing.allowed && (
        <div className="line wrap plan-options">
          <Button look="quiet" icon={Plus} data-command="Add a step" onClick={() => editing.openForm("new")}>
            Add a step
          </Button>
          <label className="line soft">
            <input
              type="checkbox"
              checked={plan.keepGoing}
              onChange={({ target }) => editing.apply({ kind: "keep_going", on: target.checked })}
            />
            Leave out a step that fails, and go on
          </label>
        </div>
      )}
    </div>
  );
}

export function PlanProgress({ open }: { open: OpenPlan }) {
  return (
    <p className="line">
      {open.plan.state !== "proposed" && (
        <span className="plan-bar" aria-hidden>
          {open.plan.steps.map((step) => (
            <span key={step.id} data-status={stateOf(step, open)[0]} />
          ))}
        </span>
      )}
      <span className="faint digits">{progressOf(open.plan)}</span>
    </p>
  );
}
