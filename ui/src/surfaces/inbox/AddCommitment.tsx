// The line that adds a commitment. A date at the end of the words is shown before it is taken.

import { CalendarDays, Plus, X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { kept, useKept } from "../../kit/store";
import { ProjectSelect } from "./projects";
import { sayAdded, useReading } from "./reading";

const DRAFT = "new commitment";

export function AddCommitment({ project }: { project?: number }) {
  const [text, setText] = useKept(DRAFT, "");
  const [plain, setPlain] = useState(false);
  const [chosen, choose] = useState<number | null>(null);
  const { due } = useReading(text, plain ? "" : null);
  const add = useCommand("commitment_add", { says: sayAdded });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!text.trim()) return;
    // Cleared at once, so that the next can be typed while this one is saved.
    setText("");
    setPlain(false);
    const typed = { text, due: plain ? "" : null, notes: "", project: project ?? chosen };
    add.mutateAsync({ typed }).catch(() => setText(`${text} ${kept(DRAFT, "").get()}`.trim()));
  };
  return (
    <form className="line commitment-add" onSubmit={submit}>
      <Plus />
      <input
        className="grow"
        aria-label="Add a commitment"
        placeholder="Add a commitment, such as “Send the invoice on Friday”"
        autoComplete="off"
        dir="auto"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          if (!target.value) setPlain(false);
        }}
      />
      {due && (
        <span className="line due-found" role="status">
          <CalendarDays /> {due.date}
          <IconButton
            label="That is not its date"
            icon={X}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => setPlain(true)}
          />
        </span>
      )}
      {text && project === undefined && <ProjectSelect value={chosen} onChange={choose} quiet />}
      {text && (
        <Button type="submit" aria-label="Add the commitment">
          Add
        </Button>
      )}
    </form>
  );
}
