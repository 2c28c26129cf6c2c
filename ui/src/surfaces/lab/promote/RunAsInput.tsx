// Making a run an input of an experiment.

import "./promote.css";
import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { Classification, RunInput } from "../../../api/bindings";
import { ask, useAnswer, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Dialog, DialogFoot } from "../../../kit/Dialog";
import { Field, SelectField, TextField } from "../../../kit/fields";
import { Notice } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { toast } from "../../../kit/toast";
import { CLASSIFICATIONS } from "../../../kit/words";
import { go } from "../../../shell/navigation";

type Props = { run: number; onClose: () => void };

export function RunAsInput({ run }: { run: number }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={FlaskConical} data-command="Use this run as an input in the Lab" onClick={() => setOpen(true)}>
        Use in the Lab
      </Button>
      {open && <InputDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function InputDialog({ run, onClose }: Props) {
  const query = useQuery({ ...ask("run_input", { run }), gcTime: 0 });
  return (
    <Dialog title="Use this run as an input" onClose={onClose}>
      <div className="stack run-input">
        <Answered query={query}>{(found) => <Form run={run} found={found} onClose={onClose} />}</Answered>
      </div>
    </Dialog>
  );
}

const NEW = { value: "", label: "A new experiment" };
const rank = (classification: Classification) => Object.keys(CLASSIFICATIONS).indexOf(classification);
const takeFocus = (box: HTMLElement | null) => box?.focus();

function Form({ run, found, onClose }: Props & { found: RunInput }) {
  const experiments = useAnswer("experiments", {}).data ?? [];
  const [text, setText] = useState(found.text);
  const [id, setId] = useState("");
  const [name, setName] = useState("");
  const chosen = experiments.find((experiment) => `${experiment.id}` === id);
  const add = useCommand("run_input_add", {
    showsFailure: true,
    done: (experiment) => {
      const open = () => go({ at: "experiment", experiment: experiment.id });
      onClose();
      toast("ok", `Added an input to ${experiment.name}`, chosen && { label: "Open", run: open });
      if (!chosen) open();
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    add.mutate({ run, text, experiment: chosen?.id, name });
  };
  const { label, meaning } = CLASSIFICATIONS[found.classification];
  const failureOf = (field: string) => (add.error?.field === field ? add.error.message : undefined);
  return (
    <form className="stack" onSubmit={submit}>
      <Field label={found.isRecovered ? "Input" : "Input, to edit"} help={found.about} failure={failureOf("text")}>
        {(control) => (
          <textarea
            {...control}
            ref={takeFocus}
            className="input"
            rows={7}
            dir="auto"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
      <SelectField
        label="Experiment"
        value={id}
        choices={[NEW, ...experiments.map(({ id, name }) => ({ value: `${id}`, label: name }))]}
        onChange={setId}
      />
      {!chosen && (
        <TextField
          label="Name"
          help={`It will be classified ${label}, as this run is.`}
          placeholder={`run ${run}`}
          value={name}
          onChange={setName}
        />
      )}
      {chosen && rank(chosen.classification) < rank(found.classification) && (
        <Notice is="warn">
          {chosen.name} will rise to {label}, as this run is. {meaning}
        </Notice>
      )}
      {add.error && !failureOf("text") && <Notice is="fail">{add.error.message}</Notice>}
      <DialogFoot onCancel={onClose} busy={add.isPending}>
        Add input
      </DialogFoot>
    </form>
  );
}
