// Asks for one name.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog, DialogFoot } from "./Dialog";
import { TextField } from "./fields";

type Props = {
  title: string;
  label?: string;
  verb: string;
  initial?: string;
  help?: string;
  onSave: (name: string) => Promise<unknown>;
  onClose: () => void;
};

export function NameDialog({ title, label = "Name", verb, initial = "", help, onSave, onClose }: Props) {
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
        <TextField
          label={label}
          help={help}
          failure={save.error?.message}
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={setName}
        />
        <DialogFoot onCancel={onClose} busy={save.isPending}>
          {verb}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
