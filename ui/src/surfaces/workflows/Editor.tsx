// Editing a workflow's name, steps and parameters. The host checks it when it is saved.

import { useEffect, useRef } from "react";
import type { WorkflowDefinition, WorkflowStep } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select, TextField } from "../../kit/fields";
import { Heading, Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { go } from "../../shell/navigation";
import { ParameterEditor } from "./ParameterEditor";
import { StepEditor } from "./StepEditor";
import { freeName } from "./sources";

type Props = {
  workflow: number | undefined;
  definition: WorkflowDefinition;
  /** Null ends the editing. */
  onChange: (definition: WorkflowDefinition | null) => void;
};

export function Editor({ workflow, definition, onChange }: Props) {
  const { name, steps, parameters } = definition;
  const { data: apps = [] } = useAnswer("apps", {});
  const save = useCommand("workflow_save", {
    says: "Saved the workflow",
    showsFailure: true,
    done: ({ id }) => {
      go({ at: "workflows", workflow: id });
      onChange(null);
    },
  });
  const problems = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (save.error) problems.current?.scrollIntoView({ block: "center" });
  }, [save.error]);

  const addStep = (id: string) => {
    const operations = apps.find((app) => app.id === id)?.operations ?? [];
    const operation = (operations.find(({ effect }) => effect !== "read") ?? operations[0])?.name;
    if (!operation) return;
    const step: WorkflowStep = {
      name: freeName(operation, steps),
      app: id,
      operation,
      input: {},
      retries: 0,
      failure: "stop",
    };
    onChange({ ...definition, steps: [...steps, step] });
  };
  const addParameter = () =>
    onChange({ ...definition, parameters: [...parameters, { name: freeName("value", parameters), optional: false }] });
  const usable = apps
    .filter(({ operations }) => operations.length > 0)
    .map(({ id, name }) => ({ value: id, label: name }));
  return (
    <>
      <Heading title={workflow ? "Edit workflow" : "New workflow"} />
      <TextField label="Workflow name" value={name} onChange={(name) => onChange({ ...definition, name })} />
      <Section title="Steps" about={usable.length === 0 && "A step calls an app, so make an app first."}>
        {steps.map((step, at) => (
          <StepEditor key={step.name} at={at} step={step} definition={definition} onChange={onChange} />
        ))}
        <div className="line">
          <Select
            aria-label="Add a step"
            value=""
            choices={[{ value: "", label: "Add a step in…" }, ...usable]}
            onChange={addStep}
          />
        </div>
      </Section>
      <Section
        title="Parameters"
        about="What you are asked for each time. Choose “Ask when run” beside any value to make one."
        actions={<Button onClick={addParameter}>Add parameter</Button>}
      >
        {parameters.map((parameter, at) => (
          <ParameterEditor
            key={parameter.name}
            at={at}
            parameter={parameter}
            definition={definition}
            onChange={onChange}
          />
        ))}
      </Section>
      <div ref={problems} className="stack">
        {save.error && (
          <Notice is="fail" word="Not saved">
            {save.error.message}
          </Notice>
        )}
        <div className="dialog-buttons">
          <Button onClick={() => onChange(null)}>Cancel</Button>
          <Button
            look="primary"
            shortcut="mod+enter"
            busy={save.isPending}
            onClick={() => save.mutate({ workflow, definition })}
          >
            Save
          </Button>
        </div>
      </div>
    </>
  );
}
