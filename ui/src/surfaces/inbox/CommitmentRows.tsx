// Commitments as rows: a checkbox, the words, the project and the date.

import "./inbox.css";
import { AlignLeft, CalendarPlus, Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Commitment, CommitmentList } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import { figure } from "../../kit/locale";
import { toast } from "../../kit/toast";
import { ProjectBadge } from "./projects";
import { useRowKeys } from "./useRowKeys";

const EditCommitment = lazily(async () => (await import("./CommitmentDialog")).EditCommitment);
const DuePicker = lazily(async () => (await import("./DuePicker")).DuePicker);

/** With a `project`, or `ofOneDay`, the rows do not repeat what they all share. */
type Shared = { project?: number; ofOneDay?: boolean };

export function CommitmentRows({ list, onMore, ...shared }: Shared & { list: CommitmentList; onMore: () => void }) {
  return (
    <>
      <ul className="commitments" {...useRowKeys()}>
        {list.commitments.map((commitment) => (
          <Row key={commitment.id} commitment={commitment} {...shared} />
        ))}
      </ul>
      {list.more > 0 && (
        <button type="button" className="show-more soft" onClick={onMore}>
          Show more commitments ({figure(list.more)})
        </button>
      )}
    </>
  );
}

function Row({ commitment, project, ofOneDay }: Shared & { commitment: Commitment }) {
  const { id, text, notes, due } = commitment;
  const [editing, setEditing] = useState(false);
  const [dating, setDating] = useState<HTMLElement | null>(null);
  const reopen = useCommand("commitment_edit", { says: "Reopened" });
  const tick = useCommand("commitment_edit", {
    done: ({ doneAt }) => {
      // It moves to the end of its list, which may be out of sight.
      const undo = { label: "Undo", run: () => reopen.mutate({ commitment: id, edit: { done: false } }) };
      if (doneAt === null) toast("ok", "Reopened");
      else toast("ok", "Ticked off", undo);
      return catchUp({ kind: "inbox" });
    },
  });
  const restore = useCommand("commitment_restore", { says: "Restored" });
  const remove = useCommand("commitment_delete", {
    done: (deleted) => toast("ok", "Deleted", { label: "Undo", run: () => restore.mutate({ deleted }) }),
  });
  const done = tick.isPending ? !!tick.variables.edit.done : commitment.doneAt !== null;
  const late = due?.state === "overdue" && !done;
  const dateButton = {
    "aria-haspopup": "dialog",
    "data-key": "d",
    onClick: ({ currentTarget }: React.MouseEvent<HTMLElement>) => setDating(dating ? null : currentTarget),
  } as const;
  return (
    <li className="line" data-done={done}>
      <input
        type="checkbox"
        aria-label={text}
        data-key="x"
        data-lead
        checked={done}
        onChange={() => tick.mutate({ commitment: id, edit: { done: !done } })}
      />
      <button
        type="button"
        className="line grow commitment-words"
        aria-label={`Edit ${text}`}
        title={text}
        data-key="e"
        onClick={() => setEditing(true)}
      >
        <span className="clip" dir="auto">
          {text}
        </span>
        {notes && <AlignLeft />}
      </button>
      <span className="line on-hover">
        <IconButton
          label={`Delete ${text}`}
          title="Delete"
          icon={Trash2}
          data-key="Delete"
          onClick={() => remove.mutate({ commitment: id })}
        />
        {(!due || ofOneDay) && (
          <IconButton label={`Set the date of ${text}`} title="Set the date (D)" icon={CalendarPlus} {...dateButton} />
        )}
      </span>
      {project === undefined && <ProjectBadge project={commitment.project} />}
      {due && !ofOneDay && (
        <button
          type="button"
          className="line due"
          data-due={done ? undefined : due.state}
          aria-label={`${text} is ${late ? "overdue, due" : "due"} ${due.label}`}
          title={due.date}
          {...dateButton}
        >
          {late && <TriangleAlert />}
          {due.label}
        </button>
      )}
      {dating && <DuePicker anchor={dating} commitment={commitment} onClose={() => setDating(null)} />}
      {editing && <EditCommitment commitment={commitment} onClose={() => setEditing(false)} />}
    </li>
  );
}
