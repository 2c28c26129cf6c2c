// What goes stale on Today, which shows a little of nearly everything.

import type { Change } from "../bindings";
import type { Stale } from "../changes";

/** The sentence and the systems also go stale with Needs you. */
export const OF_TODAY: Partial<Record<Change["kind"], Stale[]>> = {
  apps: [["left_off"], ["pins"]],
  draft: [["left_off"]],
  projects: [["left_off"], ["today_sentence"], ["pins"]],
  inbox: [["today_sentence"]],
  research: [["systems"]],
  runs: [["today_runs"]],
  approvals: [["today_runs"]],
  costs: [["today_runs"]],
  conversations: [["pins"], ["today_runs"]],
  bots: [["pins"]],
  workflows: [["pins"]],
};
