// Describes a new field.

import { useState } from "react";
import type { FieldEdit, TableFields } from "../../../api/bindings";
import { Field, Select, SelectField } from "../../../kit/fields";
import { EditForm, type Editing } from "./EditForm";
import { type FieldType, TYPES } from "./types";

const CHOICES = Object.entries(TYPES).map(([value, label]) => ({ value: value as FieldType, label }));
const STARTS_BLANK: FieldType[] = ["tags", "image", "file", "reference"];

export function AddField({ tables, ...editing }: Editing & { tables: TableFields[] }) {
  const [label, setLabel] = useState("");
  const [type, setType] = useState<FieldType>("text");
  const [lines, setLines] = useState("");
  const [parent, setParent] = useState((tables.find((it) => it !== editing.table) ?? editing.table).name);
  const [required, setRequired] = useState(false);
  const [typed, setTyped] = useState("");
  const choices = lines.split("\n").flatMap((line) => line.trim() || []);
  const hasDefault = !STARTS_BLANK.includes(type);
  const defaults = type === "boolean" ? ["true"] : type === "choice" ? choices : null;
  const start = hasDefault && (!defaults || defaults.includes(typed)) ? typed : "";
  const edit: FieldEdit = {
    edit: "add",
    label,
    kind: type === "multiline" || type === "choice" || type === "reference" ? "text" : type,
    multiline: type === "multiline",
    // A choice with none is refused, and not taken for plain text.
    choices: type !== "choice" ? [] : choices.length > 0 ? choices : [""],
    references: type === "reference" ? parent : null,
    required: required && hasDefault,
    default: start || null,
  };
  const offered =
    type === "boolean"
      ? [
          { value: "", label: "Not ticked" },
          { value: "true", label: "Ticked" },
        ]
      : [{ value: "", label: "Blank" }, ...[...new Set(choices)].map((value) => ({ value, label: value }))];
  const title = `Add a field to ${editing.table.label}`;
  return (
    <EditForm {...editing} title={title} verb="Add" edit={edit} inputs={["label", "choices", "default"]}>
      {(failureOf) => (
        <>
          <Field label="Name" failure={failureOf("label")}>
            {(control) => (
              <input {...control} className="input" value={label} onChange={(e) => setLabel(e.target.value)} />
            )}
          </Field>
          <SelectField label="Type" value={type} choices={CHOICES} onChange={setType} />
          {type === "choice" && (
            <Field label="Choices" help="One on each line." failure={failureOf("choices")}>
              {(control) => (
                <textarea
                  {...control}
                  className="input"
                  rows={4}
                  value={lines}
                  onChange={(e) => setLines(e.target.value)}
                />
              )}
            </Field>
          )}
          {type === "reference" && (
            <SelectField
              label="Table"
              value={parent}
              choices={tables.map(({ name, label }) => ({ value: name, label }))}
              onChange={setParent}
            />
          )}
          {hasDefault && (
            <Field label="Default" help="Rows that are already there get it too." failure={failureOf("default")}>
              {(control) =>
                defaults ? (
                  <Select {...control} value={start} choices={offered} onChange={setTyped} />
                ) : (
                  <input {...control} className="input" value={typed} onChange={(e) => setTyped(e.target.value)} />
                )
              }
            </Field>
          )}
          {hasDefault && type !== "boolean" && (
            <label className="line">
              <input type="checkbox" checked={required} onChange={(event) => setRequired(event.target.checked)} />
              Required
            </label>
          )}
        </>
      )}
    </EditForm>
  );
}
