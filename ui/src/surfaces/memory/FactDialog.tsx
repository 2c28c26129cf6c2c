// Writing a fact, or changing one.

import { type FormEvent, type KeyboardEvent, useState } from "react";
import type { Fact } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { ClassificationField, Field } from "../../kit/fields";
import { Notice } from "../../kit/Status";

export function FactDialog({ fact, onClose }: { fact?: Fact; onClose: () => void }) {
  const [text, setText] = useState(fact?.text ?? "");
  const [classification, setClassification] = useState(fact?.classification ?? "internal");
  const add = useCommand("fact_add", { says: "Remembered", done: onClose, showsFailure: true });
  const edit = useCommand("fact_edit", { says: "Saved", done: onClose, showsFailure: true });
  const failure = (fact ? edit : add).error;
  const lowers = failure?.code === "unconfirmed" && edit.variables?.classification === classification;
  const save = (event: FormEvent) => {
    event.preventDefault();
    if (fact) edit.mutate({ fact: fact.id, text, classification, confirmed: lowers });
    else add.mutate({ text, classification });
  };
  return (
    <Dialog title={fact ? "Edit the fact" : "Add a fact"} onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <Field label="Fact" failure={failure?.code === "unconfirmed" ? undefined : failure?.message}>
          {(control) => (
            <textarea
              {...control}
              rows={3}
              onKeyDown={saveOnEnter}
              className="input"
              placeholder="I am paid on the 25th"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          )}
        </Field>
        <ClassificationField value={classification} onChange={setClassification} />
        {lowers && (
          <Notice is="warn" word="Lowered">
            More routes could then see this fact.
          </Notice>
        )}
        <DialogFoot onCancel={onClose} disabled={!text.trim()} busy={add.isPending || edit.isPending}>
          {lowers ? "Lower and save" : "Save"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}

/** A fact is one line, though it may wrap. */
function saveOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.form?.requestSubmit();
}
