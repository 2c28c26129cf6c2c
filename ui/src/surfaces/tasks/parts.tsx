// A task's state and what can be done with it, for its row and its conversation alike.

import type { NeededItem, Task, TaskState } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Status, type StatusName } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { showConversation } from "../ask/opening";

const STATES: Record<TaskState["kind"], [StatusName, string]> = {
  needs_input: ["needs_you", "Needs input"],
  working: ["running", "Working"],
  ready_for_review: ["needs_you", "Ready for review"],
  failed: ["fail", "Failed"],
  done: ["ok", "Done"],
};

export function TaskStatus({ task }: { task: Task }) {
  const [is, word] = STATES[task.state.kind];
  return <Status is={is}>{word}</Status>;
}

/** What it waits for, or what it came to. */
export const taskNote = ({ state }: Task) => ("text" in state ? state.text : undefined);

export function StartButton({ item }: { item: NeededItem }) {
  const start = useCommand("task_start", { done: (task) => showConversation(task.conversation) });
  return (
    <Button busy={start.isPending} onClick={() => start.mutate({ item: item.id })}>
      Start
    </Button>
  );
}

const OPENINGS = { approval: "Answer", answer: "Answer", confirmation: "Confirm…", go_ahead: "Show" };

export function OpenTask({ task: { state, conversation } }: { task: Task }) {
  const plain = state.kind === "ready_for_review" ? "Review" : "Show";
  return (
    <Button onClick={() => showConversation(conversation)}>
      {state.kind === "needs_input" ? OPENINGS[state.wanted.kind] : plain}
    </Button>
  );
}

export function TaskActions({ task }: { task: Task }) {
  const { state } = task;
  const retries = state.kind === "failed" || (state.kind === "needs_input" && state.wanted.kind === "go_ahead");
  return (
    <>
      {retries && <TryAgain task={task} />}
      <DoneButton task={task} look="quiet" />
    </>
  );
}

export function TryAgain({ task }: { task: Task }) {
  const retry = useCommand("task_retry", { says: "Trying again" });
  return (
    <Button look="quiet" busy={retry.isPending} onClick={() => retry.mutate({ item: task.item.id })}>
      Try again
    </Button>
  );
}

/** One button both ways, so that the focus stays on it. */
export function DoneButton({ task: { item, state }, look }: { task: Task; look: "quiet" | "plain" }) {
  const reopen = useCommand("task_reopen", { says: "Reopened" });
  const finish = useCommand("task_done", {
    done: (_, args) => toast("ok", "Marked done", { label: "Undo", run: () => reopen.mutate(args) }),
  });
  const [change, label] = state.kind === "done" ? [reopen, "Reopen"] : [finish, "Mark done"];
  return (
    // The second half of a double click would take the first back.
    <Button
      look={look}
      busy={change.isPending}
      onClick={({ detail }) => detail < 2 && change.mutate({ item: item.id })}
    >
      {label}
    </Button>
  );
}
