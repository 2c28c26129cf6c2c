// The words for kinds, services and what came of a message.

import type { DeliveryOutcome, NoticeKind, PingService } from "../../api/bindings";
import { Status, type StatusName } from "../../kit/Status";

export const KINDS: Record<NoticeKind, { name: string; about: string }> = {
  ping: { name: "Pings", about: "What bots and apps found, once an hour at most" },
  approval: { name: "Approvals", about: "Something asks before it sends or changes" },
  question: { name: "Questions", about: "A build, task, bot, schedule or budget waits for you" },
  finished: { name: "Finished work", about: "An app, a change, an answer or a task" },
};

export const SERVICES: Record<PingService, string> = { ntfy: "ntfy", slack: "Slack", teams: "Teams" };

const OUTCOMES: Record<DeliveryOutcome, [StatusName, string]> = {
  waiting: ["warn", "Waiting"],
  sending: ["running", "Sending"],
  sent: ["ok", "Sent"],
  failed: ["fail", "Failed"],
  unknown: ["warn", "Unknown"],
  dropped: ["not_run", "Not sent"],
};

export function Outcome({ is }: { is: DeliveryOutcome }) {
  const [status, word] = OUTCOMES[is];
  return <Status is={status}>{word}</Status>;
}
