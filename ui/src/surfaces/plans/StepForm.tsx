// A step being revised or added, in its place in the list, with the validator's answer beneath.

import { Plus, X } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { Effect, Plan, PlanStep, StepOperation } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { DialogFoot } from "../../kit/Dialog";
import { Field, Select } from "../../kit/fields";
import type { Editing } from "./editing";
import { EFFECTS, isLeftOut, numberOf } from "./words";

const EFFECT_CHOICES = (Object.keys(EFFECTS) as Effect[]).map((value) => ({ value, label: EFFECTS[value] }));

const reveal = (form: HTMLElement | null) => form?.scrollIntoView({ block: "nearest" });
const centre = (notice: HTMLElement | null) => notice?.scrollIntoView({ block: "center" });

type Props = { step?: PlanStep; plan: Plan; editing: Editing; onClose?: () => void };

export function StepForm({ step, plan, editing, onClose = () => editing.openForm(null) }: Props) {
  const [title, setTitle] = useState(step?.title ?? "");
  const [criteria, setCriteria] = useState(step?.criteria.map(({ text }) => text).join("\n") ?? "");
  const [operations, setOperations] = useState(step?.operations ?? []);
  const [dependsOn, setDependsOn] = useState(step?.dependsOn ?? []);
  const [hint, setHint] = useState(step?.hint ?? "");
  const number = step ? numberOf(plan, step.id) : plan.steps.length + 1;
  const earlier = plan.steps.slice(0, number - 1).filter((other) => !isLeftOut(other));
  const refusal = editing.refusalOf(step?.id ?? "new");

  const save = (event: FormEvent) => {
    event.preventDefault();
    const lines = criteria.split("\n").filter((line) => line.trim());
    const to = { title, criteria: lines, operations: operations.filter(({ name }) => name.trim()), dependsOn, hint };
    if (!editing.busy) editing.apply(step ? { kind: "revise", step: step.id, to } : { kind: "add", step: to }, onClose);
  };
  return (
    <form
      ref={reveal}
      className="stack plan-form"
      aria-label={`Step ${number}`}
      onSubmit={save}
      onKeyDown={(event) => {
        // The shortcut would otherwise approve the spec.
        if (event.key === "Escape") onClose();
        else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save(event);
        else return;
        event.stopPropagation();
      }}
    >
      <Field label="Title">
        {(control) => (
          // biome-ignore lint/a11y/noAutofocus: the person has just asked for this form.
          <input {...control} className="input" autoFocus value={title} onChange={(e) => setTitle(e.target.value)} />
        )}
      </Field>
      <Field label="Done when" help="One on each line. Each needs something that an example can check.">
        {(control) => (
          <textarea
            {...control}
            className="input"
            rows={5}
            value={criteria}
            onChange={(e) => setCriteria(e.target.value)}
          />
        )}
      </Field>
      <Operations operations={operations} onChange={setOperations} />
      {earlier.length > 0 && (
        <fieldset className="field">
          <legend>Needs</legend>
          {earlier.map(({ id, title }) => (
            <label key={id} className="line">
              <input
                type="checkbox"
                checked={dependsOn.includes(id)}
                onChange={(e) =>
                  setDependsOn(e.target.checked ? [...dependsOn, id] : dependsOn.filter((on) => on !== id))
                }
              />
              <span className="clip">{`${numberOf(plan, id)}. ${title}`}</span>
            </label>
          ))}
        </fieldset>
      )}
      <Field label="Note to the engineer">
        {(control) => (
          <textarea {...control} className="input" rows={2} value={hint} onChange={(e) => setHint(e.target.value)} />
        )}
      </Field>
      {refusal && (
        <p className="field-failure prose" role="alert">
          {refusal}
        </p>
      )}
      {editing.held > 0 && !refusal && (
        <p key={editing.held} ref={centre} className="field-failure" role="alert">
          Save this step or cancel, before the plan goes on.
        </p>
      )}
      <DialogFoot onCancel={onClose} shortcut={null} busy={editing.busy}>
        {step ? "Save" : "Add"}
      </DialogFoot>
    </form>
  );
}

function Operations({
  operations,
  onChange,
}: {
  operations: StepOperation[];
  onChange: (all: StepOperation[]) => void;
}) {
  return (
    <fieldset className="field">
      <legend>Operations that it adds</legend>
      {operations.map((operation, index) => (
        <div key={index} className="line">
          <input
            className="input mono grow"
            aria-label={`Operation ${index + 1}`}
            value={operation.name}
            onChange={(e) => onChange(operations.with(index, { ...operation, name: e.target.value }))}
          />
          <Select
            aria-label={`Effect of operation ${index + 1}`}
            value={operation.effect}
            choices={EFFECT_CHOICES}
            onChange={(effect) => onChange(operations.with(index, { ...operation, effect }))}
          />
          <IconButton
            label={`Remove operation ${index + 1}`}
            icon={X}
            onClick={() => onChange(operations.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button look="quiet" icon={Plus} onClick={() => onChange([...operations, { name: "", effect: "write" }])}>
        Add an operation
      </Button>
    </fieldset>
  );
}
