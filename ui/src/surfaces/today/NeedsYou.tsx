// Everything that waits for the person, each with what can be done about it, and the tasks that do not wait.

import "../surfaces.css";
import "./needs.css";
import { ChevronRight, CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Need, NeededItem, Task } from "../../api/bindings";
import { lazily } from "../../kit/lazily";
import { figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { Empty } from "../../kit/states";
import { approvalsAmong } from "../approvals/WaitingButton";
import { HiddenRow, ItemRow, onlyOnce, TaskRow } from "./ItemRows";
import { NeedActions } from "./NeedActions";
import { useFocusKept } from "./useFocusKept";

const ApprovalCards = lazily(async () => (await import("../approvals/ApprovalCards")).ApprovalCards);

const AT_FIRST = 12;
const MORE = 100;

type Props = { needs: Need[]; tasks: Task[]; hidden?: NeededItem[] };

export function NeedsYou({ needs, tasks, hidden = [] }: Props) {
  const focusKept = useFocusKept();
  const approvals = approvalsAmong(needs);
  // By its item, since the two answers may for a moment disagree about a task.
  const listed = new Set(needs.map(({ subject }) => itemOf(subject)?.id));
  const working = tasks.filter(({ state, item }) => state.kind === "working" && !listed.has(item.id));
  const done = tasks.filter(({ state }) => state.kind === "done");
  const rows = [...needs.filter(({ subject }) => subject.kind !== "approval").map(rowOf), ...working.map(taskRow)];
  return (
    <div className="stack needs-list" {...focusKept}>
      {approvals.length > 0 && <ApprovalCards approvals={approvals} />}
      {rows.length > 0 && <Rows>{rows}</Rows>}
      {rows.length + approvals.length === 0 && (
        <div className="card needs-none">
          <Empty icon={CircleCheck} title="Nothing needs you." />
        </div>
      )}
      <Folded title="Done in the last 7 days">{done.map(taskRow)}</Folded>
      <Folded title="Hidden in the last 30 days">
        {hidden.map((item) => (
          <HiddenRow key={item.id} item={item} />
        ))}
      </Folded>
    </div>
  );
}

function itemOf(subject: Need["subject"]) {
  return subject.kind === "item" ? subject.item : subject.kind === "task" ? subject.task.item : undefined;
}

const taskRow = (task: Task) => <TaskRow key={task.item.id} task={task} />;

function rowOf({ severity, title, detail, subject }: Need) {
  if (subject.kind === "item") return <ItemRow key={subject.item.id} item={subject.item} />;
  if (subject.kind === "task") return taskRow(subject.task);
  return (
    <li key={JSON.stringify(subject)} tabIndex={-1}>
      <Status is={severity} />
      <div className="grow">
        <h3>{title}</h3>
        <p className="soft">{detail}</p>
      </div>
      <fieldset className="line" aria-label={title} onClickCapture={onlyOnce}>
        <NeedActions subject={subject} />
      </fieldset>
    </li>
  );
}

function Rows({ children }: { children: ReactNode[] }) {
  const [most, setMost] = useState(AT_FIRST);
  const rest = children.length - most;
  return (
    <div className="card">
      <ul className="rows needs">{children.slice(0, most)}</ul>
      {rest > 0 && (
        <button type="button" className="show-more faint" onClick={() => setMost(most + MORE)}>
          Show {rest > MORE && `${MORE} of `}
          {figure(rest)} more
        </button>
      )}
    </div>
  );
}

function Folded({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <details className="needs-folded">
      <summary className="line soft">
        <ChevronRight />
        {title} <span className="faint digits">{children.length}</span>
      </summary>
      <Rows>{children}</Rows>
    </details>
  );
}
