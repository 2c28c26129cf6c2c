// A labelled input with its help and its failure, and the plain select.

import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import type { Choice, Classification } from "../api/bindings";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "./words";

/** What ties an input to its label and its messages. */
export type Control = { id?: string; "aria-label"?: string; "aria-invalid"?: boolean; "aria-describedby"?: string };

type FieldProps = {
  label: string;
  help?: ReactNode;
  failure?: string;
  className?: string;
  children: (control: Control) => ReactNode;
};

export function Field({ label, help, failure, className = "", children }: FieldProps) {
  const id = useId();
  const about = `${id}-about`;
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-invalid": !!failure, "aria-describedby": failure || help ? about : undefined })}
      {(failure || help) && (
        <p id={about} className={failure ? "field-failure" : "faint"} role={failure ? "alert" : undefined}>
          {failure ?? help}
        </p>
      )}
    </div>
  );
}

type Labelling = Pick<FieldProps, "label" | "help" | "failure">;

type TextProps = Labelling & Omit<ComponentProps<"input">, "onChange"> & { onChange: (text: string) => void };

/** A field that is one line of text. */
export function TextField({ label, help, failure, onChange, ...input }: TextProps) {
  return (
    <Field label={label} help={help} failure={failure}>
      {(control) => (
        <input {...control} className="input" onChange={(event) => onChange(event.target.value)} {...input} />
      )}
    </Field>
  );
}

type SelectProps<T> = Omit<ComponentProps<"select">, "value" | "onChange"> & {
  value: T;
  /** Disable a placeholder, and never take it out: once the rest move up, WebKit shows a choice that it does not report. */
  choices: (Choice & { value: T; disabled?: boolean })[];
  onChange: (value: T) => void;
  lead?: ReactNode;
};

export function Select<T extends string>({ choices, onChange, lead, className = "input", ...rest }: SelectProps<T>) {
  return (
    <span className="select">
      {lead}
      <select className={className} onChange={(event) => onChange(event.target.value as T)} {...rest}>
        {choices.map(({ value, label, disabled }) => (
          <option key={value} value={value} disabled={disabled}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export function SelectField<T extends string>({ label, help, failure, ...select }: Labelling & SelectProps<T>) {
  return (
    <Field label={label} help={help} failure={failure}>
      {(control) => <Select {...control} {...select} />}
    </Field>
  );
}

type ClassificationProps = Partial<Labelling> & Omit<SelectProps<Classification>, "choices">;

/** Says what the chosen one means. */
export function ClassificationField(props: ClassificationProps) {
  const help = CLASSIFICATIONS[props.value].meaning;
  return <SelectField label="Classification" help={help} choices={CLASSIFICATION_CHOICES} {...props} />;
}
