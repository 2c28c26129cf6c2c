// Picking, from the recent calls, those that a new workflow should make again.

import { History } from "lucide-react";
import { useState } from "react";
import type { Channel, RecentCall, WorkflowDefinition } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { moment } from "../../kit/locale";
import { Answered, Empty } from "../../kit/states";
import { counted, humanise } from "../../kit/words";
import { useAppNames } from "../traces/words";

const WHO: Partial<Record<Channel, string>> = { user: "You", ai: "A model", mcp: "An MCP client" };

/** Enough to know a call by. Only text is quoted, since an id or an amount in minor units would say little. */
const brief = ({ input }: RecentCall) =>
  Object.entries(input ?? {})
    .filter(([, value]) => value !== null && value !== "")
    .map(([name, value]) => (typeof value === "string" ? value : humanise(name.replace(/_id$/, ""))))
    .join(" · ");

type Props = { onDraft: (draft: WorkflowDefinition) => void; onClose: () => void };

export function RecentCalls({ onDraft, onClose }: Props) {
  const calls = useAnswer("recent_calls", {});
  const { nameOf, describe } = useAppNames();
  const [picked, setPicked] = useState<number[]>([]);
  const draft = useCommand("workflow_draft", { done: onDraft });
  const forget = useCommand("recent_calls_forget", { says: "Forgot the recent calls", done: () => setPicked([]) });
  const row = (call: RecentCall, _: number, all: RecentCall[]) => {
    const what = describe(call.app, call.operation);
    const ofRun = all.filter(({ run }) => run !== null && run === call.run).map(({ id }) => id);
    // A run's first tick takes all of its calls.
    const added = ofRun.length > 0 && !ofRun.some((id) => picked.includes(id)) ? ofRun : [call.id];
    return (
      <label key={call.id}>
        <input
          type="checkbox"
          aria-label={`${what}: ${brief(call)}`}
          checked={picked.includes(call.id)}
          onChange={({ target }) =>
            setPicked(target.checked ? [...picked, ...added] : picked.filter((id) => id !== call.id))
          }
        />
        <span className="grow">
          <span className="clip">
            {what} <span className="faint">· {nameOf(call.app)}</span>
          </span>
          <span className="clip soft">{brief(call)}</span>
        </span>
        <span className="faint">
          {WHO[call.channel]}, {moment(call.at)}
        </span>
      </label>
    );
  };
  return (
    <Dialog title="Pick the steps" onClose={onClose}>
      <div className="stack">
        <p className="soft">They run in the order that they were done, oldest first.</p>
        <Answered query={calls}>
          {(all) =>
            all.length === 0 ? (
              <Empty icon={History} title="Add or change something in an app, and it shows here." />
            ) : (
              <div className="card rows recent-calls">{all.map(row)}</div>
            )
          }
        </Answered>
        <div className="dialog-buttons">
          {!!calls.data?.length && (
            <Button look="quiet" onClick={() => forget.mutate({})}>
              Forget these
            </Button>
          )}
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button
            look="primary"
            disabled={picked.length === 0}
            busy={draft.isPending}
            onClick={() => draft.mutate({ calls: picked })}
          >
            {picked.length === 0 ? "Use steps" : `Use ${counted(picked.length, "step")}`}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
