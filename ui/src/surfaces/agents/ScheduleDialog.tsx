// Turns a schedule on, or changes when it runs.

import "./agents.css";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { App, Automation, ScheduledWork } from "../../api/bindings";
import { type Args, command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { SelectField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { CadenceEditor } from "./CadenceEditor";
import { partsOf, textOf } from "./cadence";
import { useInputs } from "./inputs";

type Closing = { onClose: () => void };

export function ScheduleDialog({ automation, onClose }: Closing & { automation: Automation }) {
  return (
    <Dialog title={automation.title} onClose={onClose}>
      <ScheduleForm work={automation.work} known={automation} onClose={onClose} />
    </Dialog>
  );
}

export function ScheduleWorkflowDialog({ workflow, name, onClose }: Closing & { workflow: number; name: string }) {
  const all = useAnswer("automations", {}).data;
  const known = all?.find(({ work }) => work.kind === "workflow" && work.workflow === workflow);
  return (
    all && (
      <Dialog title={`Schedule ${name}`} onClose={onClose}>
        <ScheduleForm work={{ kind: "workflow", workflow }} known={known} onClose={onClose} />
      </Dialog>
    )
  );
}

/** Listed among the apps, none of which can have this id. */
const WORKFLOWS = { value: "/workflows", label: "Your workflows" };

/** `apps` is not empty. */
export function NewScheduleDialog({ apps, onClose }: Closing & { apps: App[] }) {
  const [chosen, choose] = useState({ app: "", operation: "" });
  const app = apps.find(({ id }) => id === chosen.app) ?? apps[0];
  // An app's own operations come before those that every table has.
  const operations = (app?.operations ?? [])
    .filter(({ effect }) => effect !== "read")
    .toSorted((a, b) => Number(a.name.includes(".")) - Number(b.name.includes(".")));
  const { data: workflows = [] } = useAnswer("workflows", {});
  const ofWorkflows = chosen.app === WORKFLOWS.value && workflows.length > 0;
  const offered: { value: string; label: string; work?: ScheduledWork }[] = ofWorkflows
    ? workflows.map(({ id, name }) => ({ value: `${id}`, label: name, work: { kind: "workflow", workflow: id } }))
    : operations.map(({ name, description }) => ({
        value: name,
        label: description || name,
        work: app && { kind: "operation", app: app.id, operation: name },
      }));
  const operation = offered.find(({ value }) => value === chosen.operation) ?? offered[0];
  return (
    <Dialog title="New schedule" onClose={onClose}>
      <ScheduleForm work={operation?.work} onClose={onClose}>
        <div className="cadence">
          <SelectField
            label="App"
            value={ofWorkflows ? WORKFLOWS.value : (app?.id ?? "")}
            choices={[
              ...apps.map(({ id, name }) => ({ value: id, label: name })),
              ...(workflows.length > 0 ? [WORKFLOWS] : []),
            ]}
            onChange={(id) => choose({ app: id, operation: "" })}
          />
          <SelectField
            label={ofWorkflows ? "Workflow" : "Operation"}
            value={operation?.value ?? ""}
            choices={offered}
            onChange={(name) => choose({ ...chosen, operation: name })}
          />
        </div>
        {!operation && <p className="soft">This app only reads, so it has nothing to schedule.</p>}
      </ScheduleForm>
    </Dialog>
  );
}

type FormProps = Closing & { work?: ScheduledWork; known?: Automation; children?: ReactNode };

function ScheduleForm({ work, known, onClose, children }: FormProps) {
  const [parts, setParts] = useState(() => partsOf(known?.cadence));
  const set = useMutation({
    mutationFn: async ({ work, cadence, typed }: Args<"automation_input"> & { cadence: string }) => {
      const input = known ? known.input : await command("automation_input", { work, typed });
      return command("automation_set", { work, input, cadence });
    },
    onSuccess: ({ words }) => {
      toast("ok", `Turned on: ${words}`);
      onClose();
    },
  });
  const { typed, inputs } = useInputs(known ? undefined : work);
  const cadence = textOf(parts);
  const submit = (event: React.FormEvent) => {
    event.preventDefault();
    // A picker's form for a new row may be inside this one.
    if (event.target !== event.currentTarget) return;
    if (work && "text" in cadence) set.mutate({ work, typed, cadence: cadence.text });
  };
  return (
    <form className="stack" noValidate onSubmitCapture={submit}>
      {children}
      {inputs}
      <CadenceEditor parts={parts} onChange={setParts} />
      <p className="faint">
        It runs without asking you, until {work?.kind === "workflow" && "it is edited or "}what it can reach changes.
      </p>
      {set.error && <Notice is="fail">{set.error.message}</Notice>}
      <DialogFoot onCancel={onClose} disabled={!work || "lacks" in cadence} busy={set.isPending}>
        {known?.state === "on" ? "Save" : "Turn on"}
      </DialogFoot>
    </form>
  );
}
