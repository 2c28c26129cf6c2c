// What the model is asked, with the person's scripted replies and the checks of one input alone.

import { CornerDownRight, Plus, Trash2, X } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "../../../kit/Button";
import { AddCheck, CheckList } from "./Checks";
import { type InputDraft, newInput, type PartProps } from "./draft";
import { FieldFailure, TextField } from "./parts";

export function Inputs(props: PartProps) {
  const { draft, revise, failureAt } = props;
  const { inputs } = draft;
  const [hasAdded, setAdded] = useState(false);
  const add = () => {
    setAdded(true);
    revise({ inputs: [...inputs, newInput("")] });
  };
  return (
    <>
      <p className="soft">Every variant is given each input. Scripted turns answer the model’s questions, in order.</p>
      {inputs.map((input, index) => (
        <Input
          key={index}
          {...props}
          input={input}
          index={index}
          isNew={hasAdded}
          onChange={(change) => revise({ inputs: inputs.with(index, { ...input, ...change }) })}
          onRemove={() => revise({ inputs: inputs.toSpliced(index, 1) })}
        />
      ))}
      <FieldFailure message={failureAt("inputs")} />
      <div>
        <Button icon={Plus} onClick={add}>
          Add input
        </Button>
      </div>
    </>
  );
}

type Props = PartProps & {
  input: InputDraft;
  index: number;
  isNew: boolean;
  onChange: (change: Partial<InputDraft>) => void;
  onRemove: () => void;
};

function Input({ input, index, isNew, experiment, draft, failureAt, onChange, onRemove }: Props) {
  const { turns, checks } = input;
  const place = `inputs.${index}`;
  const title = `Input ${index + 1}`;
  const [hasAdded, setAdded] = useState(false);
  const addTurn = () => {
    setAdded(true);
    onChange({ turns: [...turns, ""] });
  };
  return (
    <fieldset className="card padded stack" aria-label={title}>
      <TextField
        label={title}
        rows={2}
        autoFocus={isNew}
        disabled={input.file !== null}
        help={input.file === null ? undefined : `It is read from ${input.file}.`}
        failure={failureAt(`${place}.text`) ?? failureAt(`${place}.file`) ?? failureAt(place)}
        value={input.text}
        onChange={(text) => onChange({ text })}
      />
      {turns.map((turn, at) => (
        <div key={at} className="line set-up-turn">
          <CornerDownRight />
          <TextField
            label={`Turn ${at + 1}`}
            rows={1}
            autoFocus={hasAdded}
            placeholder="What you would reply"
            failure={failureAt(`${place}.turns.${at}`)}
            value={turn}
            onChange={(text) => onChange({ turns: turns.with(at, text) })}
          />
          <IconButton
            label={`Remove turn ${at + 1}`}
            icon={X}
            onClick={() => onChange({ turns: turns.toSpliced(at, 1) })}
          />
        </div>
      ))}
      <CheckList
        experiment={experiment}
        checks={checks}
        draft={draft}
        failureAt={(field) => failureAt(`${place}.${field}`)}
        onChange={(checks) => onChange({ checks })}
      />
      <FieldFailure message={failureAt(`${place}.turns`) ?? failureAt(`${place}.name`)} />
      <div className="line set-up-more">
        <Button look="quiet" icon={Plus} onClick={addTurn}>
          Scripted turn
        </Button>
        <AddCheck
          look="quiet"
          label="Its own check"
          draft={draft}
          onAdd={(check) => onChange({ checks: [...checks, check] })}
        />
        <span className="grow" />
        <input
          className="input"
          aria-label={`Name of input ${index + 1}`}
          placeholder="Name (optional)"
          value={input.name ?? ""}
          onChange={(event) => onChange({ name: event.target.value || null })}
        />
        <IconButton label={`Remove input ${index + 1}`} icon={Trash2} onClick={onRemove} />
      </div>
    </fieldset>
  );
}
