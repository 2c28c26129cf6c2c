// The time since or until a moment. It is worked out afresh at each tick, so sleep and restarts lose nothing.

import "./figures.css";
import { Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import type { TimerNode } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { Status } from "../../kit/Status";
import { ActionButton } from "../controls";
import { usePage } from "../page";
import { clockFace } from "./dates";

function useSeconds({ zero, countsDown, seconds, ahead }: TimerNode): number {
  const [, tick] = useState(0);
  const past = zero === null ? 0 : Date.now() + ahead - zero;
  const isTicking = zero !== null && !(countsDown && past >= 0);
  useEffect(() => {
    if (!isTicking) return;
    const next = setTimeout(() => tick((ticks) => ticks + 1), 1000 - (((past % 1000) + 1000) % 1000));
    return () => clearTimeout(next);
  });
  return zero === null ? seconds : Math.max(0, countsDown ? Math.ceil(-past / 1000) : Math.floor(past / 1000));
}

export function TimerView({ node }: { node: TimerNode }) {
  const { target, onPaper } = usePage();
  const seconds = useSeconds(node);
  const isUp = node.countsDown && seconds === 0;
  // The page may have something else to say once the time is up.
  const isBehind = isUp && node.seconds > 0;
  useEffect(() => {
    if (isBehind) void catchUp({ kind: "app_data", app: target.app });
  }, [isBehind, target.app]);
  const runs = node.zero !== null;
  return (
    <div className="card stat line timer">
      <div className="grow">
        <div className="line">
          <span className="clip timer-label">{node.label}</span>
          {/* Only these changes are spoken, never the ticks. */}
          <span className="line" role="status">
            {isUp ? <Status is="needs_you">Time is up</Status> : runs && <Status is="running" />}
          </span>
        </div>
        <div className={runs ? "stat-value digits" : "stat-value digits soft"} role="timer" aria-label={node.label}>
          {clockFace(seconds)}
        </div>
        {node.hint && <p className="faint">{node.hint}</p>}
      </div>
      {node.action && !onPaper && (
        <ActionButton action={node.action} icon={runs ? Square : Play} look={runs ? "plain" : "primary"} />
      )}
    </div>
  );
}
