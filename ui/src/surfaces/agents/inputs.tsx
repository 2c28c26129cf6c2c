// The fields of an operation or a workflow. Those left alone are not sent, so each run works out its own defaults.

import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ScheduledWork, Typed } from "../../api/bindings";
import { command } from "../../api/command";
import { Field } from "../../kit/fields";
import { lazily } from "../../kit/lazily";
import { typedValue } from "../../renderer/form/typed";

const AppInput = lazily(async () => (await import("../workflows/AppInput")).AppInput);

async function fieldsOf(work: ScheduledWork) {
  if (work.kind === "feeds" || work.kind === "clones") return [];
  return work.kind === "workflow"
    ? command("workflow_form", { workflow: work.workflow })
    : command("operation_fields", { app: work.app, operation: work.operation, values: {} });
}

export function useInputs(work?: ScheduledWork) {
  const key = JSON.stringify(work ?? null);
  const asked = useQuery({ queryKey: ["inputs", key], queryFn: work ? () => fieldsOf(work) : skipToken, gcTime: 0 });
  // A new row could be given its id only once.
  const fields = (asked.data ?? []).filter(({ field }) => field.required || field.name !== "id");
  const [all, setAll] = useState<Record<string, Record<string, Typed>>>({});
  const edits = all[key] ?? {};
  // A box that is left empty says no.
  const said = fields.filter(({ field }) => field.name in edits || (field.kind === "boolean" && field.required));
  return {
    typed: Object.fromEntries(said.map(({ field }) => [field.name, typedValue(field, edits[field.name])])),
    inputs: fields.map((of) => (
      <Field key={key + of.field.name} label={of.field.label} help={of.field.help}>
        {(control) => (
          <AppInput
            of={of}
            control={control}
            value={edits[of.field.name] ?? of.field.initial}
            onChange={(value) => setAll({ ...all, [key]: { ...edits, [of.field.name]: value } })}
          />
        )}
      </Field>
    )),
  };
}
