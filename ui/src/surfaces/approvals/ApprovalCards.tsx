// The questions that wait, which can be answered one by one or several together.

import "./approvals.css";
import { useState } from "react";
import type { Approval, ApprovalId } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { showConversation } from "../ask/opening";
import { ApprovalCard } from "./ApprovalCard";
import { useAnswering } from "./answer";

/** `onLeave` is told when the person goes on to a task. */
export function ApprovalCards({ approvals, onLeave }: { approvals: Approval[]; onLeave?: () => void }) {
  // By id, so that a question that comes later is never answered unseen.
  const [ticked, setTicked] = useState<ApprovalId[]>([]);
  const answering = useAnswering();
  const ids = approvals.map(({ id }) => id);
  const chosen = ids.filter((id) => ticked.includes(id));
  const several = approvals.length > 1;
  const answer = (approve: boolean) => () => answering.mutate({ approvals: chosen, approve });
  const tick = (id: ApprovalId) => (on: boolean) =>
    setTicked(on ? [...chosen, id] : chosen.filter((other) => other !== id));
  const once = approvals.some(({ id, task }) => task && chosen.includes(id));
  return (
    <div className="stack approvals">
      {several && (
        <div className="line approvals-together">
          <label className="line grow soft">
            <input
              type="checkbox"
              checked={chosen.length === ids.length}
              onChange={(event) => setTicked(event.target.checked ? ids : [])}
            />
            Select all {ids.length}
          </label>
          {chosen.length > 0 && (
            <>
              <Button busy={answering.isPending} onClick={answer(false)}>
                Deny {chosen.length}
              </Button>
              <Button look="primary" busy={answering.isPending} onClick={answer(true)}>
                {once ? `Allow ${chosen.length} once` : `Approve ${chosen.length}`}
              </Button>
            </>
          )}
        </div>
      )}
      {approvals.map((approval) => (
        <ApprovalCard
          key={approval.id}
          approval={approval}
          about={approval.task && <OfTask conversation={approval.conversation} onLeave={onLeave} />}
          choice={several ? { ticked: chosen.includes(approval.id), onTick: tick(approval.id) } : undefined}
        />
      ))}
    </div>
  );
}

/** A task that waits for a yes has no row of its own, so its card says which it is. */
function OfTask({ conversation, onLeave }: { conversation: number | null; onLeave?: () => void }) {
  const item = useAnswer("tasks", {}).data?.find((task) => task.conversation === conversation)?.item;
  if (!item) return null;
  const show = () => {
    onLeave?.();
    showConversation(conversation);
  };
  return (
    <p className="soft">
      For “{item.title}”, from {item.raiserName}.{" "}
      <button type="button" className="link" onClick={show}>
        Show the task
      </button>
    </p>
  );
}
