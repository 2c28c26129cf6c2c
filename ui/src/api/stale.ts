// Which answers go stale with each change that the host announces.

import type { Change } from "./bindings";
import type { Name } from "./command";

/** A command, and the arguments that its stale answers have in common. */
export type Stale = [Name] | [Name, object];

const OF_ROWS = [
  "page",
  "rows",
  "collection",
  "column_values",
  "choices",
  "stored_tables",
  "restore_preview",
  "layout",
  "page_layout",
  "layout_at_risk",
] as const;

const OF_CONVERSATION = ["conversation", "conversation_thread", "conversation_answer", "ask_preview"] as const;

const OF_RESULTS = ["lab_batch", "lab_grid", "lab_cell", "lab_evidence"] as const;

const OF_EXPERIMENTS: Stale[] = [
  ["experiments"],
  ["experiment"],
  ["variant_diff"],
  ["fixture"],
  ["promotion"],
  ["adoption"],
  ["stand_ins"],
  ["stand_in"],
];

const OF_INBOX: Stale[] = [["inbox_counts"], ["commitments"], ["commitments_week"], ["captures"]];

const OF_LESSONS: Stale[] = [["knowledge"], ["knowledge_turns"]];

const OF_BOTS: Stale[] = [["bots"], ["bot_sources"], ["bot_routing"]];

/** Today shows a little of nearly everything. */
const OF_TODAY: Partial<Record<Change["kind"], Stale[]>> = {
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

/** The lists that the project selector narrows by what is in a project. */
const IN_SCOPE: Name[] = ["apps", "projects", "bots", "workflows", "builds", "connections"];

/** These are parts of Needs you or of a scope, and go stale with it. */
function withParts(stale: Stale): Stale[] {
  if (stale[0] === "needs") return [stale, ["bot_needs"], ["needing_bots"], ["tasks"], ["task"], ["today_sentence"]];
  return IN_SCOPE.includes(stale[0]) ? [stale, ["scope"]] : [stale];
}

function ownStale(change: Change): Stale[] {
  switch (change.kind) {
    case "apps":
      return [
        ["apps"],
        ["project"],
        ["capture_targets"],
        // Their dates are worded for the locale and the day.
        ...OF_INBOX,
        ...OF_BOTS,
        ...OF_LESSONS,
        ["check_in_settings"],
        ["memory"],
        ["page"],
        ["layout"],
        ["page_layout"],
        ["rows"],
        ["collection"],
        ["stored_tables"],
        ["new_choice"],
        ["read_date"],
        ["app_fields"],
        ["has_draft"],
        ["standing_answers"],
        ["permissions"],
        ["review"],
        ["releases"],
        ["snapshots"],
        ["workspace"],
        ["trash"],
        ["automations"],
        ["workflows"],
        ["workflow"],
        ["workflow_runs"],
        ["workflow_form"],
        ["operation_fields"],
        ["ask_preview"],
        ["conversation"],
        ["needs"],
      ];
    case "app_data":
      return OF_ROWS.map((name) => [name, { app: change.app }]);
    case "draft":
      return [
        ["backlog"],
        ["plan", { owner: { kind: "change", app: change.app } }],
        ["needs"],
        ...(["change", "app_fields", "has_draft", "review", "workspace"] as const).map(
          (name): Stale => [name, { app: change.app }],
        ),
      ];
    case "copies":
      return [["snapshots"], ["backups"], ["backup_status"], ["trash"], ["needs"]];
    case "build":
      return [
        ["build", { build: change.build }],
        ["plan", { owner: { kind: "build", build: change.build } }],
        ["builds"],
        ["backlog"],
        // From its review on, a build stands as its app's change.
        ["change"],
        ["needs"],
      ];
    case "grants":
      return [["permissions"], ["automations"], ["workflow"], ["needs"]];
    case "schedules":
      return [["automations"], ["automation_history"], ["bots"], ["needs"]];
    case "workflows":
      return [
        ["workflows"],
        ["workflow"],
        ["workflow_form"],
        ["workflow_runs"],
        ["recent_calls"],
        ["trace"],
        ["automations"],
        ["needs"],
      ];
    case "clients":
      return [["mcp_clients"], ["needs"]];
    case "conversations":
      return [["conversations"]];
    case "conversation":
      return OF_CONVERSATION.map((name) => [name, { conversation: change.conversation }]);
    case "answering":
      return [["conversation_answer", { conversation: change.conversation }]];
    case "connections":
      return [
        ["connections"],
        ["connection"],
        ["connection_tools"],
        ["projects"],
        ["project"],
        ["connection_offers"],
        ["ask_preview"],
        ...OF_BOTS,
        ["needs"],
      ];
    case "runs":
      return [["traces"], ["trace"], ["friction"], ["ledger_size"], ["otlp_delivery"]];
    case "costs":
      return [["cost_report"], ["budgets"], ["prices"], ["bills"], ["needs"]];
    case "bots":
      return [...OF_BOTS, ["bot_history"], ["bot_numbers"], ["check_in_settings"], ["ask_preview"], ["needs"]];
    case "items":
      return [["items_hidden"], ["bot_numbers"], ["needs"]];
    case "pings":
      return [["ping_settings"], ["ping_log"], ["needs"]];
    case "lessons":
      return OF_LESSONS;
    case "evaluations":
      return [["evaluations"], ["eval_report"]];
    case "projects":
      return [
        ["projects"],
        ["project"],
        ["project_names"],
        ["project_folders"],
        ["bot_sources"],
        ["scope"],
        ["traces"],
        ["experiments"],
        ["experiment"],
      ];
    case "inbox":
      return OF_INBOX;
    case "library":
      return [
        ["corpora"],
        ["corpus_entries"],
        ["library_search"],
        ["library_entry"],
        ["library_read"],
        ["clones"],
        ["bot_sources"],
        ["ask_preview"],
        ["conversation"],
        ["memory"],
      ];
    case "research":
      return [["feeds"], ["feed_entries"], ["staged"], ["staged_text"], ["bot_sources"]];
    case "skills":
      return [["skills"], ["skill"]];
    case "clones":
      return [["clones"], ["clone_folders"], ["needs"]];
    case "experiments":
      // An edit to an experiment changes which results it has.
      return [...OF_EXPERIMENTS, ...OF_RESULTS.map((name): Stale => [name])];
    case "cells":
      return OF_RESULTS.map((name) => [name, { experiment: change.experiment }]);
    case "pins":
      return [["pins"]];
    case "routes":
      return [["needs"]];
    case "memory":
      return [["memory"]];
    case "approvals":
      return [["needs"], ["workflow_runs"], ["standing_answers"], ["traces"], ["trace"]];
    case "config":
      return [
        ["model_settings"],
        ["backlog"],
        ["plan"],
        ...OF_BOTS,
        ["routing_preview"],
        ...OF_EXPERIMENTS,
        ["needs"],
        ["locale"],
        ["permissions"],
        ["ask_preview"],
        ["run_settings"],
        ["web_settings"],
        ["instructions"],
        ["skills_repository"],
        ["budgets"],
        ["bills"],
        ["trace"],
        ["memory"],
      ];
    case "desktop":
      return [["desktop"]];
    case "updates":
      return [["about"]];
    case "progress":
      return [];
  }
}

/** Each once. */
export function staleAfter(change: Change): Stale[] {
  const stale = [...ownStale(change), ...(OF_TODAY[change.kind] ?? [])].flatMap(withParts);
  return [...new Map(stale.map((key) => [JSON.stringify(key), key])).values()];
}
