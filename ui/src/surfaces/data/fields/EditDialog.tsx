// Renames or removes a field, or adds, renames or removes one of its choices.

import { useState } from "react";
import type { FieldEdit, StoredField } from "../../../api/bindings";
import { SelectField, TextField } from "../../../kit/fields";
import { EditForm, type Editing } from "./EditForm";

export type Wish = {
  to: "rename" | "remove" | "add_choice" | "rename_choice" | "remove_choice";
  field: StoredField;
  choice?: string;
};

export function EditDialog({ wish: { to, field, choice = "" }, ...editing }: Editing & { wish: Wish }) {
  const others = field.choices.filter((other) => other !== choice);
  const first = { rename: field.label, rename_choice: choice, remove_choice: field.required ? others[0] : "" };
  const [text, setText] = useState((first as Partial<Record<Wish["to"], string>>)[to] ?? "");
  const name = field.name;

  if (to === "remove") {
    const edit: FieldEdit = { edit: to, field: name };
    return (
      <EditForm {...editing} title={`Remove ${field.label}?`} verb="Remove" edit={edit} inputs={[]}>
        {() => (
          <p className="soft prose">
            It goes from the draft, with any figure that is drawn from it. The review shows which values would be lost,
            and asks before any is.
          </p>
        )}
      </EditForm>
    );
  }
  if (to === "remove_choice") {
    const edit: FieldEdit = { edit: to, field: name, choice, to: text || null };
    const blank = field.required ? [] : [{ value: "", label: "Blank" }];
    const choices = [...blank, ...others.map((value) => ({ value, label: value }))];
    return (
      <EditForm {...editing} title={`Remove “${choice}”?`} verb="Remove" edit={edit} inputs={["to"]}>
        {(failureOf) => (
          <SelectField
            label="Rows that have it become"
            failure={failureOf("to")}
            value={text}
            choices={choices}
            onChange={setText}
          />
        )}
      </EditForm>
    );
  }
  const [title, verb, input, edit]: [string, string, string, FieldEdit] =
    to === "rename"
      ? [`Rename ${field.label}`, "Rename", "label", { edit: to, field: name, label: text }]
      : to === "rename_choice"
        ? [`Rename “${choice}”`, "Rename", "choice", { edit: to, field: name, choice, to: text }]
        : [`Add a choice to ${field.label}`, "Add", "choice", { edit: to, field: name, choice: text }];
  const help = to === "rename_choice" && "Rows that have it get the new name.";
  return (
    <EditForm {...editing} title={title} verb={verb} edit={edit} inputs={[input]}>
      {(failureOf) => (
        <TextField
          label="Name"
          help={help}
          failure={failureOf(input)}
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={setText}
        />
      )}
    </EditForm>
  );
}
