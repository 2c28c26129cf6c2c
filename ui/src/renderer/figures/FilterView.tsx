// Controls for the page's parameters.

import "./figures.css";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useId, useRef } from "react";
import type { FilterControl, FilterNode, FormField, Stepper } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { Field } from "../../kit/fields";
import { FieldInput } from "../form/FieldInput";
import { useFilter } from "./useFilter";

const isPicked = ({ choices, references, kind }: FormField) =>
  choices.length > 0 || !!references || kind === "boolean" || kind === "rating";

function sizeOf(field: FormField): string {
  if (field.kind === "boolean" && field.choices.length === 0) return "filter-tick";
  return field.many || (field.kind === "text" && !isPicked(field)) ? "filter-roomy" : "";
}

export function FilterView({ node }: { node: FilterNode }) {
  const why = useId();
  const bar = useRef<HTMLDivElement>(null);
  const { edits, failure, change } = useFilter();
  const atFault = node.controls.find(({ field }) => field.name === failure?.field);
  const clearable = node.controls.filter((control) => !control.stepper && (control.changed || control === atFault));
  const clear = () => {
    change(Object.fromEntries(clearable.map(({ field }) => [field.name, null])));
    // The button is about to go, and the focus must not go with it.
    bar.current?.focus();
  };
  return (
    <div ref={bar} className="filter-bar" role="search" aria-label="Filters" tabIndex={-1}>
      {node.controls.map((control) => {
        const { field, stepper } = control;
        return stepper ? (
          <Steps key={field.name} control={control} stepper={stepper} onGo={(day) => change({ [field.name]: day })} />
        ) : (
          <Field key={field.name} label={field.label} className={sizeOf(field)}>
            {(labelled) => (
              <FieldInput
                control={
                  control === atFault ? { ...labelled, "aria-invalid": true, "aria-describedby": why } : labelled
                }
                field={field}
                blank="All"
                value={edits[field.name] ?? field.initial}
                onChange={(value) => change({ [field.name]: value }, isPicked(field) ? undefined : field.name)}
              />
            )}
          </Field>
        );
      })}
      {clearable.length > 0 && (
        <Button look="quiet" icon={X} onClick={clear}>
          Clear
        </Button>
      )}
      {failure && (
        <p id={why} className="field-failure" role="alert">
          {failure.message}
        </p>
      )}
    </div>
  );
}

type StepsProps = { control: FilterControl; stepper: Stepper; onGo: (day: string | null) => void };

function Steps({ control, stepper: { unit, previous, next, home }, onGo }: StepsProps) {
  return (
    <div className="line filter-steps" role="group" aria-label={control.field.label}>
      <div className="line input">
        <IconButton label={`Previous ${unit}`} icon={ChevronLeft} onClick={() => onGo(previous)} />
        <strong className="digits" aria-live="polite">
          {control.text}
        </strong>
        <IconButton label={`Next ${unit}`} icon={ChevronRight} onClick={() => onGo(next)} />
      </div>
      <Button aria-disabled={!control.changed} onClick={() => onGo(null)}>
        {home}
      </Button>
    </div>
  );
}
