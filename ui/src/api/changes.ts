// Turns the host's change events into fresh answers. Nothing polls.

import { listen } from "@tauri-apps/api/event";
import type { Change } from "./bindings";
import type { Name } from "./command";
import { cache } from "./hooks";
import { OF_RESULTS, ofCells } from "./stale/cells";
import { OF_CLONES } from "./stale/clones";
import { OF_EXPERIMENTS } from "./stale/experiments";
import { OF_INBOX } from "./stale/inbox";
import { OF_LIBRARY } from "./stale/library";
import { OF_PINS } from "./stale/pins";
import { OF_PROJECTS } from "./stale/projects";
import { OF_RESEARCH } from "./stale/research";
import { OF_SKILLS } from "./stale/skills";
import { OF_TODAY } from "./stale/today";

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

const OF_LESSONS: Stale[] = [["knowledge"], ["knowledge_turns"]];

const OF_BOTS: Stale[] = [["bots"], ["bot_sources"], ["bot_routing"]];

/** The lists that the project selector narrows by what is in a project. */
const IN_SCOPE: Name[] = ["apps", "projects", "bots", "workflows", "builds", "connections"];

/** These are parts of Needs you or of a scope, and go stale with it. */
function withParts(stale: Stale): Stale[] {
  if (stale[0] === "needs") return [stale, ["bot_needs"], ["tasks"], ["task"], ["today_sentence"]];
  return IN_SCOPE.includes(stale[0]) ? [stale, ["scope"]] : [stale];
}

export type JobProgress = Extract<Change, { kind: "progress" }>;

/** Who is waiting to hear of each job. */
export const jobs = new Map<string, (progress: JobProgress) => void>();

function staleAfter(change: Change): Stale[] {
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
      return [...OF_PROJECTS, ["experiments"], ["experiment"]];
    case "inbox":
      return OF_INBOX;
    case "library":
      return OF_LIBRARY;
    case "research":
      return OF_RESEARCH;
    case "skills":
      return OF_SKILLS;
    case "clones":
      return OF_CLONES;
    case "experiments":
      return [...OF_EXPERIMENTS, ...OF_RESULTS];
    case "cells":
      return ofCells(change.experiment);
    case "pins":
      return OF_PINS;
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
        ["promotion"],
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

/** An answer on its way may be older than the change. Cancelling it could starve a slow page, so it finishes first. */
async function askAgain(queryKey: Stale) {
  const fetch = () => cache.invalidateQueries({ queryKey }, { cancelRefetch: false });
  if (cache.isFetching({ queryKey })) await fetch();
  await fetch();
}

/** Settles once the screen has what the change brought. */
export async function catchUp(change: Change) {
  const stale = new Map(
    [...staleAfter(change), ...(OF_TODAY[change.kind] ?? [])]
      .flatMap(withParts)
      .map((key) => [JSON.stringify(key), key]),
  );
  await Promise.all([...stale.values()].map(askAgain));
}

export function followChanges() {
  void listen<Change>("change", ({ payload }) =>
    payload.kind === "progress" ? jobs.get(payload.job)?.(payload) : catchUp(payload),
  );
  // No event tells of a new day, a config file or a workspace edited by hand, or an Ollama started meanwhile.
  window.addEventListener("focus", () => {
    void catchUp({ kind: "config" });
    void catchUp({ kind: "apps" });
    void catchUp({ kind: "copies" });
    void catchUp({ kind: "experiments" });
    void askAgain(["route_offers"]);
    void askAgain(["connection_offers"]);
  });
}
