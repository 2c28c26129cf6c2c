// One step: what it must show, what runs it, how it is going, and the ways to change it.

import { ArrowDown, ArrowUp, GripVertical, Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { OpenPlan, PlanStep } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Status } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";
import { reorderable } from "../../renderer/layout/reorder";
import { useRouting } from "../build/RouteChoice";
import { ModelButton } from "../settings/ModelButton";
import type { Editing } from "./editing";
import { StepForm } from "./StepForm";
import { dependantsOf, EFFECTS, isSettled, numberOf, spent, stateOf, stepsInWords, TIERS } from "./words";

const MOST_ATTEMPTS = 2;
const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

type Props = { step: PlanStep; open: OpenPlan; editing: Editing };

export function Step(props: Props) {
  const { step, open, editing } = props;
  const { plan } = open;
  const [unfolded, unfold] = useState<boolean>();
  const title = useRef<HTMLButtonElement>(null);
  const number = numberOf(plan, step.id);
  const editable = editing.allowed && !isSettled(step);
  const proposed = plan.state === "proposed";
  const shown = unfolded ?? (proposed || step.state === "running" || step.state === "failed");
  const [is, word] = stateOf(step, open);
  const status = <Status is={is}>{word}</Status>;
  const refusal = editing.refusalOf(step.id);

  const move = (to: number) => {
    if (to >= 1 && to <= plan.steps.length) editing.apply({ kind: "move", step: step.id, to });
  };
  const moveByKey = (event: KeyboardEvent) => {
    const by = MOVES[event.key];
    if (!by || !editable || !event.altKey) return;
    event.preventDefault();
    move(number + by);
  };
  if (editing.form === step.id) {
    const close = () => {
      unfold(true);
      flushSync(() => editing.openForm(null));
      title.current?.focus();
    };
    return (
      <li>
        <StepForm step={step} plan={plan} editing={editing} onClose={close} />
      </li>
    );
  }
  return (
    <li className="plan-step" aria-label={`Step ${number}`} data-state={step.state} onKeyDown={moveByKey}>
      <span
        className={editable ? "plan-number digits movable" : "plan-number digits"}
        title={editable ? "Drag to move" : undefined}
        onPointerDown={editable ? reorderable("li", "y", (_, to) => move(to + 1)) : undefined}
      >
        <span>{number}</span>
        {editable && <GripVertical />}
      </span>
      <div className="line plan-title">
        <button ref={title} type="button" className="grow" aria-expanded={shown} onClick={() => unfold(!shown)}>
          {step.title}
        </button>
        {editable ? <Tools {...props} number={number} onMove={move} /> : !proposed && status}
      </div>
      {shown && <Details step={step} proposed={proposed} />}
      <div className="line wrap plan-facts faint">
        <StepModel {...props} editable={editable} />
        <Facts step={step} open={open} />
        {editable && step.state !== "waiting" && status}
      </div>
      {step.refusal && step.refusal.code !== "unconfirmed" && !isSettled(step) && (
        <p className="field-failure">{step.refusal.message}</p>
      )}
      {refusal && (
        <p className="field-failure" role="alert">
          {refusal}
        </p>
      )}
    </li>
  );
}

function Details({ step, proposed }: { step: PlanStep; proposed: boolean }) {
  return (
    <>
      {step.state === "done" && step.summary && <p className="soft">{step.summary}</p>}
      <ul className={proposed ? "bullets soft" : "plan-criteria soft"} aria-label="Done when">
        {step.criteria.map(({ number, text, state }) => (
          <li key={number}>
            {!proposed && state === "met" && <Status is="ok">Met</Status>}
            {!proposed && state === "failing" && <Status is="fail">Failing</Status>}
            {!proposed && state === "not_shown" && <Status is="not_run">Not shown</Status>}
            {proposed ? text : `${number}. ${text}`}
          </li>
        ))}
      </ul>
      {step.operations.length > 0 && (
        <p className="faint">
          Adds{" "}
          {step.operations.map(({ name, effect }, index) => (
            <span key={name}>
              {index > 0 && ", "}
              <span className="mono">{name}</span> ({EFFECTS[effect]})
            </span>
          ))}
        </p>
      )}
      {step.hint && <p className="faint prose">Your note: {step.hint}</p>}
    </>
  );
}

export function StepModel({ step, open: { classification }, editing, editable }: Props & { editable: boolean }) {
  const routing = useRouting(step.model, classification);
  return (
    <span className="line plan-model">
      <span className="badge" title={step.tierReason}>
        {TIERS[step.tier]}
      </span>
      <ModelButton
        label="Model"
        className="button quiet"
        model={step.model}
        location={routing?.location ?? null}
        classification={classification}
        disabled={!editable}
        onPick={(model) => editing.apply({ kind: "model", step: step.id, model })}
      />
      {editable && step.chosenModel && (
        <Button
          look="quiet"
          title="Use the tier’s model again"
          onClick={() => editing.apply({ kind: "model", step: step.id, model: null })}
        >
          Reset
        </Button>
      )}
    </span>
  );
}

function Facts({ step, open: { plan, working } }: { step: PlanStep; open: OpenPlan }) {
  const met = step.criteria.filter(({ state }) => state === "met").length;
  const begun = step.state === "running" || step.state === "failed" || step.state === "done";
  const attempts =
    step.state === "running" && working
      ? `Attempt ${Math.min(step.attempts + 1, MOST_ATTEMPTS)} of ${MOST_ATTEMPTS}`
      : step.attempts > 0 && counted(step.attempts + Number(step.state === "done"), "attempt");
  const facts = [
    !begun && step.dependsOn.length > 0 && `Needs ${stepsInWords(plan, step.dependsOn)}`,
    attempts,
    begun && `${met} of ${step.criteria.length} met`,
    spent(step.usage),
  ];
  return facts.filter(Boolean).map((fact) => (
    <span key={`${fact}`} className="digits">
      {fact}
    </span>
  ));
}

function Tools({
  step,
  open: { plan },
  editing,
  number,
  onMove,
}: Props & { number: number; onMove: (to: number) => void }) {
  const [removing, setRemoving] = useState(false);
  const dependants = dependantsOf(plan, step.id);
  const remove = () => editing.apply({ kind: "remove", step: step.id, dependants: dependants.length > 0 });
  // One at the end is not disabled, as it would lose the focus on arriving there.
  const mover = (way: "up" | "down", to: number) => (
    <IconButton
      label={`Move step ${number} ${way}`}
      title={`Move ${way} (Alt+${way === "up" ? "↑" : "↓"})`}
      icon={way === "up" ? ArrowUp : ArrowDown}
      aria-disabled={to < 1 || to > plan.steps.length}
      onClick={() => onMove(to)}
    />
  );
  return (
    <span className="line plan-tools">
      {mover("up", number - 1)}
      {mover("down", number + 1)}
      <IconButton label={`Edit step ${number}`} icon={Pencil} onClick={() => editing.openForm(step.id)} />
      <IconButton label={`Remove step ${number}`} icon={Trash2} onClick={() => setRemoving(true)} />
      {removing && (
        <Confirm
          title={`Remove “${step.title}”?`}
          verb={dependants.length > 0 ? `Remove ${dependants.length + 1} steps` : "Remove"}
          danger
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          What it would add is not built.
          {dependants.length > 0 && ` ${humanise(stepsInWords(plan, dependants))} would go too, for lack of it.`}
        </Confirm>
      )}
    </span>
  );
}
