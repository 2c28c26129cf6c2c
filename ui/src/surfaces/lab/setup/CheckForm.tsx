// One check, with the fields of its kind.

import { ChevronDown, Plus, Trash2, X } from "lucide-react";
import { Button, IconButton } from "../../../kit/Button";
import { Field, Select, SelectField } from "../../../kit/fields";
import { DropMenu, Item } from "../../../kit/menus";
import type { Argument, CheckDraft, Draft } from "./draft";
import { KINDS } from "./kinds";
import { FieldFailure, TextField } from "./parts";
import { useStandIns } from "./useStandIns";

const SCORES = [
  { value: "2", label: "2 of 5 or more" },
  { value: "3", label: "3 of 5 or more" },
  { value: "4", label: "4 of 5 or more" },
  { value: "5", label: "5 of 5" },
];

type Props = {
  experiment: number;
  check: CheckDraft;
  draft: Draft;
  /** It takes a key of the check, or nothing for the check as a whole. */
  failureAt: (key: string) => string | undefined;
  onChange: (change: Partial<CheckDraft>) => void;
};

export function CheckForm({ onRemove, ...props }: Props & { onRemove: () => void }) {
  const { check, draft, failureAt, onChange } = props;
  const { label, passes, fields, hasArguments, needsAgent } = KINDS[check.kind];
  const [does, doesNot] = passes;
  const senses = [{ value: "does", label: does }, ...(doesNot ? [{ value: "not", label: doesNot }] : [])];
  const failure = failureAt("") ?? failureAt("kind");
  return (
    <fieldset className="card padded stack check-form" aria-label={`${label}: ${check.name}`}>
      <div className="line">
        <TextField
          label="Name"
          failure={failureAt("name")}
          value={check.name}
          onChange={(name) => onChange({ name })}
        />
        <Field label="Passes when" className="grow">
          {(control) => (
            <Select
              {...control}
              disabled={!doesNot}
              value={check.not ? "not" : "does"}
              choices={senses}
              onChange={(sense) => onChange({ not: sense === "not" })}
            />
          )}
        </Field>
        <IconButton label={`Remove the check ${check.name}`} icon={Trash2} onClick={onRemove} />
      </div>
      {fields.length > 0 && (
        <div className="line check-fields">
          {fields.map(({ key, ...field }) => (
            <TextField
              key={key}
              {...field}
              isCode={!field.rows && !field.type}
              failure={failureAt(key)}
              value={check[key] ?? ""}
              onChange={(text) => onChange({ [key]: text })}
            />
          ))}
          {hasArguments && <ToolMenu {...props} />}
        </div>
      )}
      {hasArguments && <Arguments {...props} />}
      {check.kind === "rubric" && <Threshold {...props} />}
      <FieldFailure message={failure} />
      {!failure && needsAgent && draft.mode !== "agent" && <p className="faint">It needs agent mode, under Models.</p>}
    </fieldset>
  );
}

function ToolMenu({ experiment, draft, onChange }: Props) {
  const standIns = useStandIns(experiment, draft.standIns);
  const names = [...standIns.flatMap(({ tools }) => tools.map(({ name }) => name)), ...draft.tools];
  if (names.length === 0) return null;
  return (
    <DropMenu trigger={<IconButton label="Choose a tool" icon={ChevronDown} />}>
      {names.map((tool) => (
        <Item key={tool} onSelect={() => onChange({ tool })}>
          {tool}
        </Item>
      ))}
    </DropMenu>
  );
}

function Arguments({ check, failureAt, onChange }: Props) {
  const all = check.arguments ?? [];
  const box = (index: number, argument: Argument, key: keyof Argument, placeholder: string) => (
    <input
      className="input mono"
      aria-label={`Argument ${index + 1}’s ${key}`}
      placeholder={placeholder}
      spellCheck={false}
      value={argument[key]}
      onChange={(event) => onChange({ arguments: all.with(index, { ...argument, [key]: event.target.value }) })}
    />
  );
  return (
    <>
      {all.map((argument, index) => (
        <div key={index} className="line check-argument">
          {box(index, argument, "name", "title")}
          <span className="faint">is</span>
          {box(index, argument, "value", "Text, or JSON such as 42")}
          <IconButton
            label={`Remove argument ${index + 1}`}
            icon={X}
            onClick={() => onChange({ arguments: all.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <FieldFailure message={failureAt("arguments")} />
      <div className="set-up-more">
        <Button look="quiet" icon={Plus} onClick={() => onChange({ arguments: [...all, { name: "", value: "" }] })}>
          Match an argument
        </Button>
      </div>
    </>
  );
}

function Threshold({ check, failureAt, onChange }: Props) {
  return (
    <SelectField
      label="Passing score"
      help="The model that grades is chosen under Models."
      failure={failureAt("threshold")}
      value={check.threshold ?? "4"}
      choices={SCORES}
      onChange={(threshold) => onChange({ threshold })}
    />
  );
}
