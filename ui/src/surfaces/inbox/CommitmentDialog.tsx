// All of a commitment: to change one, or to make one of a capture.

import { type FormEvent, useState } from "react";
import type { Commitment, Failure, TypedCommitment } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { ProjectSelect } from "./projects";
import { useReading } from "./reading";

export function EditCommitment({ commitment, onClose }: { commitment: Commitment; onClose: () => void }) {
  const edit = useCommand("commitment_edit", { says: "Saved", done: onClose, showsFailure: true });
  const { id, text, notes, project } = commitment;
  const date = commitment.due?.date ?? "";
  return (
    <CommitmentDialog
      title="Edit the commitment"
      verb="Save"
      initial={{ text, notes, project, due: date }}
      failure={edit.error}
      busy={edit.isPending}
      onSave={({ due, project, ...words }) =>
        edit.mutate({
          commitment: id,
          edit: { ...words, due: due === date ? undefined : (due ?? ""), project: { id: project } },
        })
      }
      onClose={onClose}
    />
  );
}

type Props = {
  title: string;
  verb: string;
  initial: TypedCommitment;
  failure: Failure | null;
  busy: boolean;
  onSave: (typed: TypedCommitment) => void;
  onClose: () => void;
};

export function CommitmentDialog({ title, verb, initial, failure, busy, onSave, onClose }: Props) {
  const [typed, setTyped] = useState(initial);
  const revise = (change: Partial<TypedCommitment>) => setTyped({ ...typed, ...change });
  const { due } = useReading(typed.text, typed.due);
  const save = (event: FormEvent) => {
    event.preventDefault();
    if (!busy) onSave(typed);
  };
  const at = (field: string) => (failure?.field === field ? failure.message : undefined);
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <TextField
          label="Commitment"
          failure={at("text")}
          dir="auto"
          value={typed.text}
          onChange={(text) => revise({ text })}
        />
        <div className="commitment-facts">
          <TextField
            label="Due"
            failure={at("due")}
            help={due && due.date !== typed.due ? due.date : "Such as friday, in 2 weeks or 15 March"}
            autoComplete="off"
            placeholder={due?.label ?? "No date"}
            value={typed.due ?? ""}
            onChange={(due) => revise({ due })}
          />
          <Field label="Project" failure={at("project")}>
            {(control) => (
              <ProjectSelect {...control} value={typed.project} onChange={(project) => revise({ project })} />
            )}
          </Field>
        </div>
        <Field label="Notes" failure={at("notes")}>
          {(control) => (
            <textarea
              {...control}
              className="input"
              dir="auto"
              rows={4}
              value={typed.notes}
              onChange={({ target }) => revise({ notes: target.value })}
            />
          )}
        </Field>
        {failure && !failure.field && <Notice is="fail">{failure.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={busy}>
          {verb}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
