// The fields that the parts of Set up are made of.

import type { ComponentProps } from "react";
import { Field } from "../../../kit/fields";

type Props = Pick<ComponentProps<"input">, "placeholder" | "type" | "autoFocus" | "disabled"> & {
  label: string;
  help?: string;
  failure?: string;
  isCode?: boolean;
  /** With these it takes several lines. */
  rows?: number;
  value: string;
  onChange: (value: string) => void;
};

export function TextField({ label, help, failure, isCode, rows, type, onChange, ...rest }: Props) {
  const shared = {
    ...rest,
    className: isCode ? "input mono" : "input",
    spellCheck: !isCode,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <Field label={label} help={help} failure={failure} className="grow">
      {(control) =>
        rows ? <textarea {...control} {...shared} rows={rows} /> : <input {...control} {...shared} type={type} />
      }
    </Field>
  );
}

export function FieldFailure({ message }: { message?: string }) {
  return (
    message && (
      <p className="field-failure" role="alert">
        {message}
      </p>
    )
  );
}
