// What goes stale on Today, which shows a little of nearly everything.

import type { Change } from "../bindings";
import type { Stale } from "../changes";

/** The sentence also goes stale with Needs you. */
export const OF_TODAY: Partial<Record<Change["kind"], Stale[]>> = {
  apps: [["left_off"], ["pins"], ["systems"]],
  draft: [["left_off"]],
  projects: [["left_off"], ["today_sentence"], ["pins"]],
  inbox: [["today_sentence"]],
  runs: [["today_runs"]],
  approvals: [["today_runs"]],
  costs: [["today_runs"]],
  conversations: [["pins"], ["today_runs"]],
  workflows: [["pins"]],
  experiments: [["pins"]],
  bots: [["pins"], ["systems"]],
  config: [["systems"]],
  connections: [["systems"]],
  copies: [["systems"]],
  pings: [["systems"]],
  research: [["systems"], ["needs"]],
  routes: [["systems"]],
  schedules: [["systems"]],
};
