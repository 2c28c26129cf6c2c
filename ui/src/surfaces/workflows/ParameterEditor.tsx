// One parameter in the editor: its label, its type and its default.

import { Trash2 } from "lucide-react";
import type { Kind, ValueSource, WorkflowParameter } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { humanise } from "../../kit/words";
import { SourceInput } from "./SourceInput";
import { type Editing, Setting } from "./StepEditor";
import { is, rewritten } from "./sources";
import { useFields } from "./useFields";

const KINDS: Partial<Record<Kind, string>> = {
  text: "Text",
  integer: "Whole number",
  real: "Number",
  date: "Date",
  boolean: "Yes or no",
};

export function ParameterEditor({ at, parameter, definition, onChange }: Editing & { parameter: WorkflowParameter }) {
  const { name, label, kind = "text", optional } = parameter;
  const { parameters, steps } = definition;
  const isThis = (source: ValueSource) => is(source, "parameter") && source.parameter === name;
  const [use] = steps.flatMap((step) =>
    Object.entries(step.input).flatMap(([input, source]) => (isThis(source) ? [{ step, input }] : [])),
  );
  const fields = useFields(use?.step, use ? { [use.input]: parameter.default } : {}).data;
  const of = use && fields?.find(({ field }) => field.name === use.input);
  const change = (change: Partial<WorkflowParameter>) =>
    onChange({ ...definition, parameters: parameters.with(at, { ...parameter, ...change }) });
  // Its default takes its place wherever it was used.
  const remove = () =>
    onChange(
      rewritten({ ...definition, parameters: parameters.toSpliced(at, 1) }, (source) =>
        isThis(source) ? (parameter.default ?? "") : source,
      ),
    );
  return (
    <section className="card padded stack" aria-label={`Parameter ${name}`}>
      <header className="line">
        <h3 className="grow clip mono">{name}</h3>
        <label className="line soft">
          <input type="checkbox" checked={optional} onChange={({ target }) => change({ optional: target.checked })} />
          May be left blank
        </label>
        <IconButton icon={Trash2} label={`Remove parameter ${name}`} onClick={remove} />
      </header>
      <Setting label="Label">
        <input
          className="input grow"
          aria-label={`Label of ${name}`}
          placeholder={humanise(name)}
          value={label ?? ""}
          onChange={({ target }) => change({ label: target.value || undefined })}
        />
      </Setting>
      {(!use || parameter.kind) && (
        <Setting label="Type">
          <Select
            aria-label={`Type of ${name}`}
            value={kind}
            choices={Object.entries({ ...KINDS, [kind]: KINDS[kind] ?? humanise(kind) }).map(([value, label]) => ({
              value: value as Kind,
              label,
            }))}
            onChange={(kind) => change({ kind })}
          />
        </Setting>
      )}
      <Setting label="Default">
        <SourceInput
          label={`Default of ${name}`}
          of={of}
          scope={{ parameters: [], earlier: [] }}
          source={parameter.default}
          none="None"
          onChange={(source) => change({ default: source })}
        />
      </Setting>
    </section>
  );
}
