// The surfaces, down the left edge.

import {
  Activity,
  BellRing,
  BookOpen,
  Bot,
  Cable,
  CalendarClock,
  CalendarDays,
  Coins,
  FlaskConical,
  FolderGit2,
  Gauge,
  House,
  Inbox,
  LayoutGrid,
  Lightbulb,
  ListTodo,
  MessageSquare,
  PackagePlus,
  Radar,
  Rss,
  Search,
  Settings,
  Sun,
  Workflow,
  Wrench,
} from "lucide-react";
import { useAnswer } from "../api/hooks";
import { Button } from "../kit/Button";
import { spell } from "../kit/shortcuts";
import { useShown, useSurface } from "../surfaces/today/appsOnly";
import { address, type Place, surfaceOf } from "./place";

export const SURFACES = {
  today: { title: "Today", icon: Sun, shortcut: "mod+1", place: { at: "today" } },
  apps: { title: "Apps", icon: LayoutGrid, shortcut: "mod+2", place: { at: "apps" } },
  projects: { title: "Projects", icon: FolderGit2, shortcut: "mod+3", place: { at: "projects" } },
  library: { title: "Library", icon: BookOpen, shortcut: "mod+4", place: { at: "find" } },
  lab: { title: "Lab", icon: FlaskConical, shortcut: "mod+5", place: { at: "lab" } },
  agents: { title: "Agents", icon: Bot, shortcut: "mod+6", place: { at: "bots" } },
  settings: { title: "Settings", icon: Settings, shortcut: "mod+,", place: { at: "settings", page: "models" } },
} as const;

/** Today, while only Apps is shown. */
export const HOME = { title: "Home", icon: House, shortcut: undefined, place: { at: "today" } } as const;
export const NEEDS = { title: "Needs you", icon: BellRing, shortcut: undefined, place: { at: "needs" } } as const;
export const BACKLOG = { title: "Backlog", icon: ListTodo, shortcut: undefined, place: { at: "backlog" } } as const;
export const WEEK = { title: "This week", icon: CalendarDays, shortcut: undefined, place: { at: "week" } } as const;
export const INBOX = { title: "Inbox", icon: Inbox, shortcut: undefined, place: { at: "inbox" } } as const;

export const LIBRARY = {
  find: { title: "Find", icon: Search, about: "Search the library" },
  research: { title: "Research", icon: Rss, about: "Feeds and the staged review" },
  tools: { title: "Tools", icon: Wrench, about: "Skills, connections and the code library" },
  ingest: { title: "Ingest", icon: PackagePlus, about: "Cloned repositories" },
};
export type LibraryScreen = keyof typeof LIBRARY;

export const AGENTS = {
  ask: { title: "Ask", icon: MessageSquare, about: "Conversations" },
  bots: { title: "Bots", icon: Radar, about: "Check-ins" },
  automations: { title: "Automations", icon: CalendarClock, about: "Schedules" },
  workflows: { title: "Workflows", icon: Workflow, about: "Steps across apps" },
  connections: { title: "Connections", icon: Cable, about: "MCP servers" },
  knowledge: { title: "Knowledge", icon: Lightbulb, about: "The engineer’s lessons" },
  traces: { title: "Traces", icon: Activity, about: "Every run" },
  costs: { title: "Costs", icon: Coins, about: "Spending and prices" },
  friction: { title: "Friction", icon: Gauge, about: "Slow and failing tools" },
};
export type AgentsScreen = keyof typeof AGENTS;

export function Rail({ place }: { place: Place }) {
  const shown = useShown();
  const surfaceAt = useSurface();
  return (
    <nav className="rail" aria-label="Surfaces">
      <Button className="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the screen
      </Button>
      {Object.values(SURFACES)
        .filter(({ place }) => shown(place))
        .map((surface) => (
          <a
            key={surface.title}
            href={address(surface.place)}
            title={`${surface.title} (${spell(surface.shortcut)})`}
            data-shortcut={surface.shortcut}
            aria-current={surfaceAt(place) === surfaceOf(surface.place) ? "page" : undefined}
          >
            <surface.icon />
            {surface.title}
            {surface === SURFACES[surfaceAt(NEEDS.place)] && <NeedsCount />}
          </a>
        ))}
    </nav>
  );
}

export function NeedsCount() {
  const count = useAnswer("needs", {}).data?.length;
  if (!count) return null;
  return (
    <span className="needs-count digits">
      {count > 99 ? "99+" : count}
      <span className="unseen"> {count === 1 ? "needs" : "need"} you</span>
    </span>
  );
}
