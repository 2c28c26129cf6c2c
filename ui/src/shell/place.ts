// Where the person is, and its spelling in the address.

import type { PageLink } from "../api/bindings";

export const SETTINGS = {
  models: "Models",
  routing: "Routing",
  evaluation: "Evaluation",
  budget: "Budget",
  memory: "Memory",
  engineer: "Engineer",
  web: "Web",
  lab: "Lab",
  runs: "Runs",
  backups: "Backups",
  approvals: "Approvals",
  mcp: "MCP clients",
  notifications: "Notifications",
  desktop: "Desktop",
  appearance: "Appearance",
  about: "About",
};
export type SettingsPage = keyof typeof SETTINGS;

/** Whittle's own screens about an app, beside the app's pages. */
export const APP_SCREENS = { fields: "Fields", permissions: "Permissions", history: "History", manage: "Manage" };
export type AppScreenName = keyof typeof APP_SCREENS;

export type Place =
  | { at: "today" }
  | { at: "needs" }
  | { at: "backlog" }
  | { at: "week" }
  | { at: "inbox" }
  | { at: "projects" }
  | { at: "project"; project: number }
  /** `query` holds the search, its filters and the open entry. */
  | { at: "find"; query?: string }
  | { at: "research" | "tools" | "ingest" }
  | { at: "lab" }
  /** `query` holds the open variant and the selected cell. */
  | { at: "experiment"; experiment: number; query?: string }
  | { at: "build"; build: number }
  | { at: "apps" }
  /** `path` is the app's own, with its query. */
  | { at: "app"; app: string; path: string }
  /** `path` is the preview's. */
  | { at: "review"; app: string; path: string }
  | { at: AppScreenName; app: string }
  /** `schedule` is the one whose history is open. */
  | { at: "automations"; schedule?: number }
  | { at: "bots"; bot?: number }
  | { at: "workflows"; workflow?: number }
  | { at: "ask"; conversation?: number }
  | { at: "connections"; connection?: number }
  /** `query` holds the filters. */
  | { at: "traces"; run?: number; query?: string }
  | { at: "costs" }
  | { at: "friction" }
  | { at: "knowledge" }
  | { at: "settings"; page: SettingsPage };

export type AppPlace = Extract<Place, { app: string }>;

export function address(place: Place): string {
  switch (place.at) {
    case "today":
    case "apps":
    case "projects":
    case "lab":
      return `#/${place.at}`;
    case "needs":
    case "backlog":
    case "week":
    case "inbox":
      return `#/today/${place.at}`;
    case "project":
      return `#/projects/${place.project}`;
    case "find":
      return `#/library/find${place.query ? `?${place.query}` : ""}`;
    case "research":
    case "tools":
    case "ingest":
      return `#/library/${place.at}`;
    case "experiment":
      return `#/lab/${place.experiment}${place.query ? `?${place.query}` : ""}`;
    case "build":
      return `#/today/builds/${place.build}`;
    case "app":
      // The browser escapes some characters by itself, so the app's own escapes have to be told from those.
      return `#/apps/${place.app}${encodeURI(place.path)}`;
    case "review":
      return `#/review/${place.app}${encodeURI(place.path)}`;
    case "fields":
    case "permissions":
    case "history":
    case "manage":
      return `#/${place.at}/${place.app}`;
    case "automations":
      return `#/agents/automations${place.schedule ? `/${place.schedule}` : ""}`;
    case "bots":
      return `#/agents/bots${place.bot ? `/${place.bot}` : ""}`;
    case "workflows":
      return `#/agents/workflows${place.workflow ? `/${place.workflow}` : ""}`;
    case "ask":
      return `#/agents/ask${place.conversation ? `/${place.conversation}` : ""}`;
    case "connections":
      return `#/agents/connections${place.connection ? `/${place.connection}` : ""}`;
    case "traces":
      return `#/agents/traces${place.run ? `/${place.run}` : ""}${place.query ? `?${place.query}` : ""}`;
    case "costs":
    case "friction":
    case "knowledge":
      return `#/agents/${place.at}`;
    case "settings":
      return `#/settings/${place.page}`;
  }
}

/** The selected project comes first in the window's address. */
export const inProject = (address: string, project: number | null) =>
  project === null ? address : `#/in/${project}${address.slice(1)}`;

export function projectIn(hash: string) {
  const [, id, rest = ""] = /^#?(?:\/in\/(\d+))?(.*)$/s.exec(hash) ?? [];
  return { project: id === undefined ? null : Number(id), rest: `#${rest}` };
}

/** Whether the selector narrows this screen. Undefined where it shows one thing, and the question does not arise. */
export function isScoped(place: Place): boolean | undefined {
  const { at, query: _, ...item } = { query: undefined, ...place };
  if (at === "settings" || Object.values(item).some((id) => id !== undefined)) return undefined;
  return !["needs", "projects", "find", "research", "ingest", "costs", "friction", "knowledge"].includes(at);
}

export function parse(hash: string): Place {
  const [, surface, item = "", rest = ""] = /^#\/(\w+)\/?([^/?]*)(.*)$/.exec(hash) ?? [];
  if (surface === "apps") return item ? { at: "app", app: item, path: decodeURI(rest) || "/" } : { at: "apps" };
  if (surface === "review" && item) return { at: "review", app: item, path: decodeURI(rest) || "/" };
  if ((surface === "fields" || surface === "permissions" || surface === "history" || surface === "manage") && item)
    return { at: surface, app: item };
  if (surface === "settings") return { at: "settings", page: item in SETTINGS ? (item as SettingsPage) : "models" };
  const [, digits, query] = /^(?:\/(\d+))?(?:\?(.+))?$/.exec(rest) ?? [];
  const id = digits === undefined ? undefined : Number(digits);
  if (surface === "agents") return ofAgents(item, id, query);
  if (surface === "projects") return /^\d+$/.test(item) ? { at: "project", project: Number(item) } : { at: "projects" };
  if (surface === "lab")
    return /^\d+$/.test(item) ? { at: "experiment", experiment: Number(item), query } : { at: "lab" };
  if (surface === "library")
    return item === "research" || item === "tools" || item === "ingest" ? { at: item } : { at: "find", query };
  if (item === "builds" && id !== undefined) return { at: "build", build: id };
  return { at: (surface === "today" && OF_TODAY.find((at) => at === item)) || "today" };
}

const OF_TODAY = ["today", "needs", "backlog", "week", "inbox"] as const;
const isOfToday = (place: Place) => OF_TODAY.some((at) => at === place.at);

function ofAgents(item: string, id?: number, query?: string): Place {
  if (item === "ask") return { at: item, conversation: id };
  if (item === "bots") return { at: item, bot: id };
  if (item === "connections") return { at: item, connection: id };
  if (item === "knowledge") return { at: item };
  if (item === "traces") return { at: item, run: id, query };
  if (item === "workflows") return { at: item, workflow: id };
  return item === "costs" || item === "friction" ? { at: item } : { at: "automations", schedule: id };
}

export function surfaceOf(place: Place): "today" | "apps" | "projects" | "library" | "lab" | "agents" | "settings" {
  if ("app" in place || place.at === "apps") return "apps";
  if (place.at === "build" || isOfToday(place)) return "today";
  if (place.at === "projects" || place.at === "project") return "projects";
  if (["find", "research", "tools", "ingest"].includes(place.at)) return "library";
  if (place.at === "lab" || place.at === "experiment") return "lab";
  return place.at === "settings" ? place.at : "agents";
}

/** Places that name the same item share a tab. */
export function tabOf(place: Place): string {
  if (isOfToday(place)) return "today";
  if (place.at === "project") return `project ${place.project}`;
  if (place.at === "experiment") return `experiment ${place.experiment}`;
  return "app" in place ? `app ${place.app}` : place.at === "build" ? `build ${place.build}` : place.at;
}

/** The page at `path`, if it is one that the app lists. */
export function listedPage({ pages }: { pages: PageLink[] }, path: string) {
  return pages.find((page) => page.path === path.split("?")[0]);
}

const MOST_TABS = 8;

/** Today always comes first, and the oldest of the others makes room. */
export function withTab(tabs: Place[], place: Place): Place[] {
  const open = tabs.findIndex((tab) => tabOf(tab) === tabOf(place));
  if (open >= 0) return tabs.with(open, place);
  return [...(tabs.length < MOST_TABS ? tabs : tabs.toSpliced(1, 1)), place];
}
