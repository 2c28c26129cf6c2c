// A task's state and actions, above its conversation.

import type { AskConversation, ItemId, TaskState } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { DoneButton, TaskStatus, TryAgain } from "./parts";

const WANTS = {
  approval: "Allow once, or deny",
  answer: "Answer its question",
  confirmation: "Confirm the cloud model",
  go_ahead: "Say whether to go on",
};

const wantsOf = (state: TaskState) => (state.kind === "needs_input" ? state.wanted.kind : undefined);

export function TaskBar({ item, conversation }: { item: ItemId; conversation: AskConversation }) {
  const task = useAnswer("task", { item }).data;
  const wants = task && wantsOf(task.state);
  return (
    <section className="line ask-task" aria-label="Task">
      {task && (
        <>
          <p className="line grow" role="status">
            <TaskStatus task={task} />
            <span className="clip faint">{wants && WANTS[wants]}</span>
          </p>
          {/* A turn that ended short has its own, at the foot of the thread. */}
          {wants === "go_ahead" && !conversation.canRetry && <TryAgain task={task} />}
          <DoneButton task={task} look={task.state.kind === "ready_for_review" ? "plain" : "quiet"} />
        </>
      )}
    </section>
  );
}
