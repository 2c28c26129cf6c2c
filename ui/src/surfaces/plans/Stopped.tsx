// Why a plan stopped, what Whittle advises, and each way on.

import type { Advice, OpenPlan, PlanStop } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Status";
import { humanise } from "../../kit/words";
import { BeforeAndAfter } from "../review/Examples";
import type { Editing } from "./editing";
import { Go } from "./Go";
import { StepModel } from "./Step";
import { dependantsOf, isSettled, numberOf, stepsInWords } from "./words";

export function Stopped({ open, editing }: { open: OpenPlan; editing: Editing }) {
  const { stop } = open.plan;
  if (stop) return <AtStep open={open} stop={stop} editing={editing} />;
  // Once the step that stopped it has been revised or split, the reason for the stop is out of date.
  const isRevised = open.plan.steps.find((step) => !isSettled(step))?.state === "waiting";
  // A failure's own words say Retry.
  const verb = isRevised ? "Continue" : "Retry";
  const goOn = (
    <Go open={open} look="primary" data-command={`${verb} the plan`}>
      {verb}
    </Go>
  );
  return (
    <Notice is="off" word="Stopped" actions={goOn}>
      {isRevised ? "Change any of the steps that are left, and continue when they are right." : open.note}
    </Notice>
  );
}

function AtStep({ open, stop, editing }: { open: OpenPlan; stop: PlanStop; editing: Editing }) {
  const { plan } = open;
  const number = numberOf(plan, stop.step);
  const step = plan.steps[number - 1];
  const dependants = dependantsOf(plan, stop.step);
  const asks = stop.changed.length > 0;
  const look = (advice: Advice) => (advice === stop.advice ? "primary" : "plain");
  return (
    <Notice is={asks ? "needs_you" : "fail"} word={`Stopped at step ${number}`}>
      <div className="stack plan-stop">
        <p>{stop.reason}</p>
        {stop.changed.map(({ name, before, after }) => (
          <div key={name} className="stack">
            <h3>{after === null ? `Removed: ${name}` : `Changed: ${name}`}</h3>
            <BeforeAndAfter before={before} after={after} />
          </div>
        ))}
        <p className="soft">{stop.why}</p>
        <div className="line wrap">
          {asks && (
            <Go open={open} decision="accept" look={look("accept")} says="Accepted">
              Accept and go on
            </Go>
          )}
          <Go open={open} look={look("retry")} data-command="Retry the step">
            Retry
          </Go>
          <Button look={look("revise")} onClick={() => editing.openForm(stop.step)}>
            Revise
          </Button>
          {!asks && step && step.criteria.length > 1 && (
            <Button look={look("split")} onClick={() => editing.apply({ kind: "split", step: stop.step })}>
              Split
            </Button>
          )}
          <Go open={open} decision="revert" says={`Step ${number} is left out`}>
            Leave it out and go on
          </Go>
          {/* In a long plan the step's own row is far below. */}
          {!asks && step && <StepModel step={step} open={open} editing={editing} editable />}
        </div>
        {dependants.length > 0 && (
          <p className="faint">{humanise(stepsInWords(plan, dependants))} would be left out with it.</p>
        )}
      </div>
    </Notice>
  );
}
