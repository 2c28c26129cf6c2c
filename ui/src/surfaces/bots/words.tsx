// How a bot and its check-ins are put to the person.

import type { Bot, CheckIn, CheckInOutcome } from "../../api/bindings";
import { Status, type StatusName } from "../../kit/Status";
import { counted, listed } from "../../kit/words";

const OUTCOMES: Record<CheckInOutcome, [StatusName, string?]> = {
  running: ["running"],
  raised: ["info", "Raised"],
  quiet: ["ok", "Quiet"],
  skipped: ["not_run", "Skipped"],
  failed: ["fail", "Failed"],
  stopped: ["off", "Stopped"],
};

export function Outcome({ of: { outcome, unreached } }: { of: CheckIn }) {
  const [is, word] = OUTCOMES[outcome];
  return <Status is={unreached.length > 0 && is !== "fail" ? "warn" : is}>{word}</Status>;
}

export function BotStatus({ bot, allOn }: { bot: Bot; allOn: boolean }) {
  if (bot.last?.outcome === "running") return <Status is="running">Checking in</Status>;
  if (bot.paused) return <Status is={bot.pauseReason ? "needs_you" : "off"}>Paused</Status>;
  if (!bot.isOn || !allOn) return <Status is="off" />;
  if (bot.routing.verdict !== "allowed" || bot.sources.every(({ problem }) => problem))
    return <Status is="warn">Cannot run</Status>;
  return <Status is="ok">On</Status>;
}

/** Such as "Every 2 hours". */
export function interval(minutes: number): string {
  if (minutes === 60) return "Every hour";
  if (minutes === 1440) return "Once a day";
  return `Every ${minutes % 60 === 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute")}`;
}

export const namesOf = (sources: { name: string }[]) => listed(sources.map(({ name }) => name));
