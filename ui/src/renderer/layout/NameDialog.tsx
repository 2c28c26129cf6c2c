// Asks for one name.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";

type Props = {
  title: string;
  verb: string;
  initial?: string;
  help?: string;
  onSave: (name: string) => Promise<unknown>;
  onClose: () => void;
};

export function NameDialog({ title, verb, initial = "", help, onSave, onClose }: Props) {
  const [name, setName] = useState(initial);
  const save = useMutation({ mutationFn: () => onSave(name), onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!save.isPending) save.mutate();
        }}
      >
        <Field label="Name" help={help} failure={save.error?.message}>
          {(control) => (
            <input
              {...control}
              className="input"
              value={name}
              onFocus={(event) => event.target.select()}
              onChange={(event) => setName(event.target.value)}
            />
          )}
        </Field>
        <div className="dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" busy={save.isPending}>
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
