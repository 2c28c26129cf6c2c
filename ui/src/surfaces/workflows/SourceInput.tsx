// Chooses where one value comes from, and takes whatever that choice needs.

import { Plus } from "lucide-react";
import { useState } from "react";
import type { AppField, ValueSource, WorkflowParameter, WorkflowStep } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { typedValue } from "../../renderer/form/typed";
import { AppInput } from "./AppInput";
import { fixedValue, inWords, is } from "./sources";

type Props = {
  label: string;
  /** The input that it is for. With none, a fixed value is plain text or a number. */
  of?: AppField;
  /** What it may refer to. */
  scope: { parameters: WorkflowParameter[]; earlier: WorkflowStep[] };
  source: ValueSource | undefined;
  /** What having no value is called, where that is allowed. */
  none?: string;
  onChange: (source: ValueSource | undefined) => void;
  onAsk?: () => void;
};

function modeOf(source: ValueSource | undefined, of: AppField | undefined): string {
  if (source === undefined) return "none";
  if (is(source, "parameter")) return `parameter ${source.parameter}`;
  if (is(source, "step")) return `step ${source.step}`;
  if (is(source, "today")) return "today";
  if (is(source, "join")) return "join";
  if (is(source, "nothing")) return "nothing";
  if (of) return is(source, "typed") || fixedValue(source) !== undefined ? "fixed" : "written";
  return typeof source === "string" ? "text" : typeof source === "number" ? "number" : "written";
}

export function SourceInput(props: Props) {
  const { label, of, scope, source, none, onChange, onAsk } = props;
  const field = of?.field;
  const takesText = !field || (["text", "markdown"].includes(field.kind) && !field.many);
  const modes: [string, string | false | undefined, ValueSource | undefined][] = [
    ["none", none, undefined],
    ["fixed", !!field && "Fixed value", field && { typed: typedValue(field, undefined) }],
    ["text", !field && "Text", ""],
    ["number", !field && "Number", 0],
    ["today", (takesText || field?.kind === "date") && "Days from today", { today: 0 }],
    ["ask", onAsk && "Ask when run", undefined],
    ...scope.parameters.map(({ name }): [string, string, ValueSource] => [
      `parameter ${name}`,
      `Parameter ${name}`,
      { parameter: name },
    ]),
    ...scope.earlier.map(({ name }): [string, string, ValueSource] => [
      `step ${name}`,
      `Result of ${name}`,
      { step: name, path: field?.references ? "id" : "" },
    ]),
    ["join", !!onAsk && takesText && "Text from parts", { join: [""] }],
    ["nothing", !!onAsk && !field?.required && "Empty", { nothing: true }],
  ];
  const mode = modeOf(source, of);
  const choices = modes.flatMap(([value, label]) => (label ? [{ value, label }] : []));
  if (source !== undefined && !choices.some(({ value }) => value === mode))
    choices.push({ value: mode, label: inWords(source) });
  return (
    <>
      <Select
        aria-label={`Source of ${label}`}
        value={mode}
        choices={choices}
        onChange={(chosen) => (chosen === "ask" ? onAsk?.() : onChange(modes.find(([value]) => value === chosen)?.[2]))}
      />
      <Detail key={mode} {...props} mode={mode} />
    </>
  );
}

function Detail({ label, of, scope, source, onChange, mode }: Props & { mode: string }) {
  if (mode === "fixed" && of) {
    const value = is(source, "typed") ? source.typed : of.field.initial;
    return (
      <div className="grow">
        <AppInput of={of} control={{ "aria-label": label }} value={value} onChange={(typed) => onChange({ typed })} />
      </div>
    );
  }
  if (typeof source === "string") {
    return (
      <input
        className="input grow"
        aria-label={label}
        value={source}
        onChange={({ target }) => onChange(target.value)}
      />
    );
  }
  if (typeof source === "number") return <NumberInput label={label} value={source} onChange={onChange} />;
  if (is(source, "today")) {
    return (
      <>
        <NumberInput
          label={`Days of ${label}`}
          value={source.today}
          onChange={(days) => onChange({ today: Math.trunc(days) })}
        />
        <span className="faint">{inWords(source)}</span>
      </>
    );
  }
  if (is(source, "step")) {
    return (
      <input
        className="input grow mono"
        aria-label={`Part of ${label}`}
        placeholder="All of it, or a part: id, 0.name, length"
        spellCheck={false}
        value={source.path}
        onChange={({ target }) => onChange({ ...source, path: target.value })}
      />
    );
  }
  if (!is(source, "join")) return null;
  const { join } = source;
  return (
    <div className="stack workflow-parts">
      {join.map((part, at) => (
        <div key={`${at} of ${join.length}`} className="line wrap">
          <SourceInput
            label={`part ${at + 1} of ${label}`}
            scope={scope}
            source={part}
            none="Remove this part"
            onChange={(part) => onChange({ join: part === undefined ? join.toSpliced(at, 1) : join.with(at, part) })}
          />
        </div>
      ))}
      <div className="line">
        <Button look="quiet" icon={Plus} onClick={() => onChange({ join: [...join, ""] })}>
          Add a part
        </Button>
      </div>
    </div>
  );
}

/** It keeps its own text, since a lone minus sign is on the way to a number. */
function NumberInput({ label, value, onChange }: { label: string; value: number; onChange: (value: number) => void }) {
  const [text, setText] = useState(`${value}`);
  return (
    <input
      className="input digits workflow-number"
      aria-label={label}
      aria-invalid={!Number.isFinite(Number(text))}
      value={text}
      onBlur={() => setText(`${value}`)}
      onChange={({ target }) => {
        setText(target.value);
        if (Number.isFinite(Number(target.value))) onChange(Number(target.value));
      }}
    />
  );
}
