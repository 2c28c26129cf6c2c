// What an experiment lacks before its first run, and the shortest way to give it.

import { Plus } from "lucide-react";
import type { ExperimentDetail, ExperimentSetup } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Notice, Status } from "../../kit/Status";
import { useKept } from "../../kit/store";
import { openSetUp } from "./query";
import { newInput } from "./setup/draft";
import { AddModel } from "./setup/Models";
import { TextField } from "./setup/parts";

export function FirstSteps({ detail, setup }: { detail: ExperimentDetail; setup: ExperimentSetup }) {
  const [text, setText] = useKept(`first input ${detail.summary.id}`, "");
  const save = useCommand("experiment_set_up", {
    showsFailure: true,
    done: (_, sent) => sent.setup.inputs.length > 0 && setText(""),
  });
  const add = (change: Partial<ExperimentSetup>) =>
    save.mutate({ experiment: detail.summary.id, version: detail.version, setup: { ...setup, ...change } });
  const { models, inputs, classification } = setup;
  const isOfInput = save.error?.field?.startsWith("inputs");
  return (
    <Section title="Before the first run" about="Each variant is tried on every input, with every model.">
      <ol className="card rows">
        <li className="block">
          <Step title="A model" isDone={models.length > 0} />
          {models.length > 0 ? (
            <p className="soft mono">{models.join(", ")}</p>
          ) : (
            <AddModel classification={classification} onPick={(model) => add({ models: [model] })} />
          )}
        </li>
        <li className="block">
          <Step title="An input" isDone={inputs.length > 0} />
          {inputs.length > 0 ? (
            <p className="soft clip">{inputs[0]?.text}</p>
          ) : (
            <form
              className="stack"
              onSubmit={(event) => {
                event.preventDefault();
                add({ inputs: [newInput(text)] });
              }}
            >
              <TextField
                label="What would someone ask?"
                rows={3}
                autoFocus={!!detail.variants[0]?.text}
                placeholder="A real request, in the words that you would use"
                failure={isOfInput ? save.error?.message : undefined}
                value={text}
                onChange={setText}
              />
              <div>
                <Button type="submit" look="primary" shortcut="mod+enter" disabled={!text.trim()} busy={save.isPending}>
                  Add input
                </Button>
              </div>
            </form>
          )}
        </li>
      </ol>
      {save.error && !isOfInput && <Notice is="fail">{save.error.message}</Notice>}
    </Section>
  );
}

function Step({ title, isDone }: { title: string; isDone: boolean }) {
  return (
    <div className="line">
      <h3 className="grow">{title}</h3>
      {isDone ? <Status is="ok" /> : <Status is="needs_you" />}
    </div>
  );
}

export function NoChecks({ setup }: { setup: ExperimentSetup }) {
  if ([setup, ...setup.inputs].some(({ checks }) => checks.length > 0)) return null;
  const add = (
    <Button icon={Plus} onClick={() => openSetUp("checks")}>
      Add a check
    </Button>
  );
  return (
    <Notice is="info" word="No checks" actions={add}>
      A run shows the answers. A check also scores them.
    </Notice>
  );
}
