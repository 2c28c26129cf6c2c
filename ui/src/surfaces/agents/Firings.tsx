// What became of a schedule's firings, newest first.

import { History } from "lucide-react";
import type { Firing, FiringCause, FiringOutcome } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Status, type StatusName } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { duration, when } from "../../kit/time";
import { counted } from "../../kit/words";
import { Entries } from "../data/Entries";

const OUTCOMES: Record<FiringOutcome, [StatusName, string?]> = {
  running: ["running"],
  succeeded: ["ok"],
  failed: ["fail"],
  cancelled: ["warn", "Stopped"],
  skipped: ["not_run", "Skipped"],
  held: ["warn", "Held"],
  missed: ["warn", "Missed"],
  unknown: ["warn", "Unknown"],
};
const CAUSES: Record<FiringCause, string> = { clock: "On schedule", catch_up: "Catch-up", person: "You ran it" };

export function Firings({ id }: { id: number }) {
  return (
    <Answered query={useAnswer("automation_history", { id })}>
      {(firings) => (
        <Entries icon={History} empty="It has not run yet.">
          {firings.map((firing) => {
            const [status, word] = OUTCOMES[firing.outcome];
            const took = (firing.endedAt ?? firing.at) - firing.at;
            return (
              <li key={firing.id} className="firing">
                <Status is={status}>{word}</Status>
                <span className="digits">{when(firing.at)}</span>
                <span className="grow soft">{story(firing)}</span>
                {took >= 1000 && <span className="faint digits">{duration(took)}</span>}
              </li>
            );
          })}
        </Entries>
      )}
    </Answered>
  );
}

function story({ outcome, cause, count, error }: Firing): string {
  if (outcome === "missed") return `${counted(count, "run")}, while Whittle was asleep, closed or offline`;
  if (outcome === "skipped") return error ?? `${counted(count, "run")}, as the one before was still going`;
  if (outcome === "unknown") return "Whittle stopped while it ran, and did not repeat it";
  return error ? `${CAUSES[cause]}. ${error}` : CAUSES[cause];
}
