// Writing a lesson, or one that replaces another.

import { Plus } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { Lesson } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, TextField } from "../../kit/fields";

export function WriteLesson() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        Write a lesson
      </Button>
      {open && <LessonDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function LessonDialog({ replaces, onClose }: { replaces?: Lesson; onClose: () => void }) {
  const [advice, setAdvice] = useState(replaces?.advice ?? "");
  const [cues, setCues] = useState(replaces?.cues ?? "");
  const says = replaces ? "Replaced. The old lesson is retired" : "Saved";
  const { mutate, error, isPending } = useCommand("lesson_write", { says, done: onClose, showsFailure: true });
  const save = (event: FormEvent) => {
    event.preventDefault();
    mutate({ advice, cues, replaces: replaces?.id });
  };
  return (
    <Dialog title={replaces ? "Replace the lesson" : "Write a lesson"} onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <Field
          label="Advice"
          help="It is sent to any route, so leave out anything personal."
          failure={error?.field === "cues" ? undefined : error?.message}
        >
          {(control) => (
            <textarea
              {...control}
              rows={4}
              className="input"
              placeholder="For a chart by month, pass the date column with by=“month”."
              value={advice}
              onChange={(event) => setAdvice(event.target.value)}
            />
          )}
        </Field>
        <TextField
          label="Cues"
          help="It is served when a request or a problem has half of these words, and at least two if there are several."
          failure={error?.field === "cues" ? error.message : undefined}
          placeholder="chart month"
          value={cues}
          onChange={setCues}
        />
        <DialogFoot onCancel={onClose} disabled={!advice.trim() || !cues.trim()} busy={isPending}>
          Save
        </DialogFoot>
      </form>
    </Dialog>
  );
}
