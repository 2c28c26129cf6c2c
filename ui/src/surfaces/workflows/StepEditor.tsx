// One step in the editor: what it calls, with which values, when it is skipped and what follows a failure.

import { ArrowDown, ArrowUp, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { SkipTest, ValueSource, WorkflowDefinition, WorkflowStep } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";
import { SourceInput } from "./SourceInput";
import { fixedValue, freeName, is, rewritten, TESTS } from "./sources";
import { useFields } from "./useFields";

export type Editing = {
  at: number;
  definition: WorkflowDefinition;
  onChange: (definition: WorkflowDefinition) => void;
};

export function Setting({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="workflow-setting">
      <span className="soft clip">{label}</span>
      <div className="line wrap">{children}</div>
    </div>
  );
}

export function StepEditor({ at, step, definition, onChange }: Editing & { step: WorkflowStep }) {
  const { steps, parameters } = definition;
  const app = useAnswer("apps", {}).data?.find(({ id }) => id === step.app);
  const { data: fields = [], error, isFetching } = useFields(step, step.input);
  const changed = (change: Partial<WorkflowStep>) => ({ ...definition, steps: steps.with(at, { ...step, ...change }) });
  const change = (change: Partial<WorkflowStep>) => onChange(changed(change));
  const withInput = (name: string, source: ValueSource | undefined) => {
    const { [name]: _, ...others } = step.input;
    return changed({ input: source === undefined ? others : { ...step.input, [name]: source } });
  };
  const askWhenRun = (input: string) => {
    const [name, value] = [freeName(input, parameters), step.input[input]];
    const lasts = is(value, "today") || is(value, "typed") || (fixedValue(value) ?? null) !== null;
    const optional = !fields.find(({ field }) => field.name === input)?.field.required;
    const parameter = { name, optional, default: lasts ? value : undefined };
    onChange({ ...withInput(input, { parameter: name }), parameters: [...parameters, parameter] });
  };
  const call = (operation: string) => {
    const name = freeName(operation, steps.toSpliced(at, 1));
    const follow = (source: ValueSource) =>
      is(source, "step") && source.step === step.name ? { ...source, step: name } : source;
    onChange(rewritten(changed({ operation, name, input: {} }), follow));
  };
  const move = (by: number) => onChange({ ...definition, steps: steps.toSpliced(at, 1).toSpliced(at + by, 0, step) });

  const title = `step ${at + 1}`;
  const scope = { parameters, earlier: steps.slice(0, at) };
  const operations = app?.operations.map(({ name, description }) => ({ value: name, label: description })) ?? [];
  const unset = fields.filter(({ field }) => !field.required && !(field.name in step.input));
  // An input that the app no longer has is still shown, so that it can be taken out.
  const gone = isFetching
    ? []
    : Object.keys(step.input).filter((name) => !fields.some(({ field }) => field.name === name));
  const rows = [
    ...fields.filter((of) => !unset.includes(of)).map((of) => ({ name: of.field.name, label: of.field.label, of })),
    ...gone.map((name) => ({ name, label: humanise(name), of: undefined })),
  ];
  return (
    <section className="card padded stack" aria-label={humanise(title)}>
      <header className="line">
        <span className="step-number">{at + 1}</span>
        <h3 className="clip">{app?.name ?? step.app}</h3>
        <Select
          aria-label={`Operation of ${title}`}
          value={step.operation}
          choices={
            operations.some(({ value }) => value === step.operation)
              ? operations
              : [{ value: step.operation, label: step.operation }, ...operations]
          }
          onChange={call}
        />
        <span className="grow clip faint mono">{step.name}</span>
        <IconButton icon={ArrowUp} label={`Move ${title} up`} disabled={at === 0} onClick={() => move(-1)} />
        <IconButton
          icon={ArrowDown}
          label={`Move ${title} down`}
          disabled={at === steps.length - 1}
          onClick={() => move(1)}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${title}`}
          onClick={() => onChange({ ...definition, steps: steps.toSpliced(at, 1) })}
        />
      </header>
      {error && <Notice is="fail">{error.message}</Notice>}
      {rows.map(({ name, label, of }) => (
        <Setting key={name} label={label}>
          <SourceInput
            label={`${label} of ${title}`}
            of={of}
            scope={scope}
            source={step.input[name]}
            none="Not set"
            onChange={(source) => onChange(withInput(name, source))}
            onAsk={() => askWhenRun(name)}
          />
        </Setting>
      ))}
      {unset.length > 0 && (
        <Setting label="">
          <Select
            aria-label={`Add a value to ${title}`}
            value=""
            choices={[
              { value: "", label: "Add a value…" },
              ...unset.map(({ field }) => ({ value: field.name, label: field.label })),
            ]}
            onChange={(name) =>
              onChange(withInput(name, { typed: unset.find(({ field }) => field.name === name)?.field.initial ?? "" }))
            }
          />
        </Setting>
      )}
      <details open={!!step.skip || step.retries > 0 || step.failure !== "stop" || undefined}>
        <summary className="faint">Skipping and failure</summary>
        <div className="stack">
          <Rules title={title} step={step} scope={scope} change={change} />
        </div>
      </details>
    </section>
  );
}

type RulesProps = {
  title: string;
  step: WorkflowStep;
  scope: Parameters<typeof SourceInput>[0]["scope"];
  change: (change: Partial<WorkflowStep>) => void;
};

const RETRIES = [0, 1, 2, 3, 4, 5].map((count) => ({
  value: `${count}`,
  label: count === 0 ? "Do not try again" : `Try again ${counted(count, "time")}`,
}));

function Rules({ title, step: { skip, retries, failure }, scope, change }: RulesProps) {
  return (
    <>
      <Setting label="Skip if">
        <SourceInput
          label={`Condition of ${title}`}
          scope={scope}
          source={skip?.when}
          none="Never"
          onChange={(when) => change({ skip: when === undefined ? undefined : { is: "empty", ...skip, when } })}
        />
      </Setting>
      {skip && (
        <Setting label="">
          <Select
            aria-label={`Test of ${title}`}
            value={skip.is}
            choices={Object.entries(TESTS).map(([value, label]) => ({ value: value as SkipTest, label }))}
            onChange={(test) =>
              change({ skip: { ...skip, is: test, value: test.endsWith("empty") ? undefined : (skip.value ?? "") } })
            }
          />
          {skip.value !== undefined && (
            <SourceInput
              label={`Compared value of ${title}`}
              scope={scope}
              source={skip.value}
              onChange={(value) => change({ skip: { ...skip, value } })}
            />
          )}
        </Setting>
      )}
      <Setting label="If it fails">
        <Select
          aria-label={`Retries of ${title}`}
          value={`${retries}`}
          choices={RETRIES}
          onChange={(count) => change({ retries: Number(count) })}
        />
        <Select
          aria-label={`After a failure of ${title}`}
          value={failure}
          choices={[
            { value: "stop", label: "Stop the workflow" },
            { value: "continue", label: "Carry on" },
          ]}
          onChange={(failure) => change({ failure })}
        />
      </Setting>
    </>
  );
}
