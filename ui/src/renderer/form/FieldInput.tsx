// The input for each kind of field.

import "./fields.css";
import type { ChangeEvent } from "react";
import type { FormField, Typed } from "../../api/bindings";
import { type Control, Select } from "../../kit/fields";
import { lazily } from "../../kit/lazily";
import { usePage } from "../page";
import { ChoiceInput } from "./ChoiceInput";
import { DateInput } from "./DateInput";
import { FileInput } from "./FileInput";
import { RatingInput } from "./RatingInput";
import { SuggestInput } from "./SuggestInput";
import { TagsInput } from "./TagsInput";

export type InputProps = {
  control: Control;
  field: FormField;
  value: Typed;
  onChange: (value: Typed) => void;
  /** In place of `onChange` for a press that says all there is to say, such as on a star. */
  onSettle?: (value: Typed) => void;
  /** What a list of choices calls no value. */
  blank?: string;
};

const MOST_IN_A_SELECT = 12;

const MarkdownEditor = lazily(
  async () => (await import("./MarkdownEditor")).MarkdownEditor,
  <div className="input markdown-editor" />,
);

/** A one-line input would drop the line breaks of text that has them. */
export function isLong({ kind, initial, multiline }: FormField): boolean {
  return kind === "markdown" || !!multiline || (typeof initial === "string" && initial.includes("\n"));
}

/** Whether it needs a box of its own, with a button to save. */
export function isRoomy(field: FormField): boolean {
  return isLong(field) || ["file", "image", "tags"].includes(field.kind);
}

export function FieldInput(props: InputProps) {
  const { control, field, value, onChange, blank } = props;
  const { currency, locale } = usePage();
  if (field.references || field.choices.length > (field.many ? 0 : MOST_IN_A_SELECT)) return <ChoiceInput {...props} />;
  if (field.kind === "file" || field.kind === "image") return <FileInput {...props} />;
  if (field.kind === "tags") return <TagsInput {...props} />;

  const text = [value].flat().join("\n");
  const named = { ...control, name: field.name, "aria-required": field.required };
  const shared = { ...named, value: text };
  const input = {
    ...shared,
    className: "input",
    autoComplete: "off",
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(event.target.value),
  };
  if (field.many) {
    return (
      <textarea
        {...input}
        rows={3}
        placeholder="One on each line"
        onChange={(event) => onChange(event.target.value.split("\n"))}
      />
    );
  }
  if (field.choices.length > 0) {
    const label = blank ?? (field.required ? "Choose…" : "None");
    const none = { value: "", label, disabled: field.required && !!text };
    return <Select {...shared} choices={[none, ...field.choices]} onChange={onChange} />;
  }
  if (field.kind === "markdown") return <MarkdownEditor {...props} value={text} />;
  if (isLong(field)) return <textarea {...input} rows={4} />;
  switch (field.kind) {
    case "boolean":
      return (
        <input
          {...shared}
          type="checkbox"
          checked={text === "true"}
          onChange={(event) => onChange(`${event.target.checked}`)}
        />
      );
    case "date":
    case "datetime":
    case "time":
      return <DateInput control={named} kind={field.kind} value={text} onChange={onChange} />;
    case "rating":
      return <RatingInput {...props} />;
    case "link":
      return <input {...input} inputMode="url" spellCheck={false} placeholder="example.com" />;
    case "money": {
      const { sign, leads } = currencySign(locale, currency);
      return (
        <span className="input line amount" data-leads={leads} aria-invalid={control["aria-invalid"]}>
          <input {...input} className="grow digits" inputMode="decimal" size={1} />
          <span className="faint">{sign}</span>
        </span>
      );
    }
    case "integer":
    case "real":
    case "percent":
      return <input {...input} inputMode={field.kind === "integer" ? "numeric" : "decimal"} />;
    default:
      return field.suggests ? <SuggestInput {...props} control={named} value={text} /> : <input {...input} />;
  }
}

function currencySign(locale: string, currency: string) {
  const format = new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay: "narrowSymbol" });
  const parts = format.formatToParts(1);
  return { sign: parts.find(({ type }) => type === "currency")?.value, leads: parts[0]?.type === "currency" };
}
