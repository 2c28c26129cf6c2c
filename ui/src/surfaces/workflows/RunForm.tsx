// A workflow's parameters and its Run button, beneath whatever stands in the way of running it.

import { Play } from "lucide-react";
import { type FormEvent, useEffect } from "react";
import type { RunId, Typed, Workflow, WorkflowRun } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Field } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { Failed } from "../../kit/states";
import { useKept } from "../../kit/store";
import { sizeOf } from "../../renderer/form/ActionForm";
import { typedValue } from "../../renderer/form/typed";
import { AppInput } from "./AppInput";

type Props = { workflow: Workflow; latest: WorkflowRun | undefined; onStart?: (run: RunId) => void };

export function RunForm(props: Props) {
  const { id, problems, flows, flowsAllowed, fingerprint } = props.workflow;
  const allow = useCommand("workflow_allow_flows", { says: "Allowed, until the workflow or its apps change" });
  if (problems.length > 0)
    return (
      <Notice is="fail" word="Cannot run">
        {problems.join("\n")}
      </Notice>
    );
  if (flowsAllowed) return <Parameters {...props} />;
  const yes = <Button onClick={() => allow.mutate({ workflow: id, seen: fingerprint })}>Allow</Button>;
  return (
    <Notice is="needs_you" actions={yes}>
      {flows.join("\n")}
    </Notice>
  );
}

function Parameters({ workflow: { id, fingerprint, flows }, latest, onStart }: Props) {
  const { data: fields, error, refetch } = useAnswer("workflow_form", { workflow: id });
  const [edits, setEdits] = useKept<Record<string, Typed>>(`workflow form ${id}`, {});
  const start = useCommand("workflow_start", { showsFailure: true, done: onStart });
  const running = latest?.status === "running";
  // After a failure, what was typed stays for another try.
  const hasSucceeded = latest?.status === "succeeded" && latest.id === start.data;
  useEffect(() => {
    if (hasSucceeded) setEdits({});
  }, [hasSucceeded, setEdits]);
  if (!fields) return error && <Failed message={error.message} retry={refetch} />;
  const onSubmit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    // A picker's form for a new row may be inside this one.
    if (event.target !== event.currentTarget || start.isPending || running) return;
    const typed = Object.fromEntries(fields.map(({ field }) => [field.name, typedValue(field, edits[field.name])]));
    start.mutate({ workflow: id, arguments: { values: {}, typed }, seen: fingerprint });
  };
  const atFault = fields.find(({ field }) => field.name === start.error?.field);
  return (
    <form className="form" noValidate onSubmitCapture={onSubmit}>
      {fields.map((of) => (
        <Field
          key={of.field.name}
          label={of.field.label}
          help={of.field.help}
          failure={of === atFault ? start.error?.message : undefined}
          className={`${sizeOf(of.field)} ${of.field.required && of.field.kind !== "boolean" ? "required" : ""}`}
        >
          {(control) => (
            <AppInput
              of={of}
              control={control}
              value={edits[of.field.name] ?? of.field.initial}
              onChange={(value) => {
                if (of === atFault) start.reset();
                setEdits({ ...edits, [of.field.name]: value });
              }}
            />
          )}
        </Field>
      ))}
      {flows.length > 0 && (
        <Notice is="info" word="Allowed">
          {flows.join("\n")}
        </Notice>
      )}
      {start.error && !atFault && <Notice is="fail">{start.error.message}</Notice>}
      <div className="form-buttons">
        <Button type="submit" look="primary" icon={Play} busy={start.isPending || running}>
          Run
        </Button>
      </div>
    </form>
  );
}
