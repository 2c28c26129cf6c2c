// A build's status, as a row of steps, and its log.

import type { Build, LogEntry } from "../../api/bindings";
import type { StatusName } from "../../kit/Status";
import { humanise } from "../../kit/words";

const STEPS = ["interviewing", "ready", "building", "checking", "review", "live"] as const;

export type Step = { word: string; is: StatusName; current: boolean };

/** A line that only says again what the one before it said is left out. */
export function withoutRepeats(log: LogEntry[]): LogEntry[] {
  return log.filter(({ text, detail }, index) => detail || text !== log[index - 1]?.text);
}

export function stepsOf({ status, working, app, failure, plan, readWeb }: Build) {
  const steps = STEPS.filter((step) => step !== "review" || status === "review" || plan || readWeb);
  // A build has an app once its spec is approved.
  const reached = steps.indexOf(status !== "failed" ? status : app ? "building" : "interviewing");
  return steps.map((step, index): Step => {
    const word = humanise(step);
    if (index !== reached) return { word, is: index < reached ? "ok" : "not_run", current: false };
    if (failure?.code === "cancelled") return { word: "Stopped", is: "off", current: true };
    if (plan?.state === "stopped") return { word: "Stopped", is: "needs_you", current: true };
    if (status === "failed") return { word: "Failed", is: "fail", current: true };
    return { word, is: status === "live" ? "ok" : working ? "running" : "needs_you", current: true };
  });
}
