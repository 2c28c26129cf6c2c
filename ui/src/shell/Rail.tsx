// The surfaces, down the left edge.

import {
  Activity,
  Bot,
  Cable,
  CalendarClock,
  Coins,
  Gauge,
  LayoutGrid,
  MessageSquare,
  Settings,
  Sun,
  Workflow,
} from "lucide-react";
import { spell } from "../kit/shortcuts";
import { address, type Place, surfaceOf } from "./place";

export const SURFACES = {
  today: { title: "Today", icon: Sun, shortcut: "mod+1", place: { at: "today" } },
  apps: { title: "Apps", icon: LayoutGrid, shortcut: "mod+2", place: { at: "apps" } },
  agents: { title: "Agents", icon: Bot, shortcut: "mod+3", place: { at: "automations" } },
  settings: { title: "Settings", icon: Settings, shortcut: "mod+,", place: { at: "settings", page: "models" } },
} as const;

export const AGENTS = {
  ask: { title: "Ask", icon: MessageSquare },
  automations: { title: "Automations", icon: CalendarClock },
  workflows: { title: "Workflows", icon: Workflow },
  connections: { title: "Connections", icon: Cable },
  traces: { title: "Traces", icon: Activity },
  costs: { title: "Costs", icon: Coins },
  friction: { title: "Friction", icon: Gauge },
};

export function Rail({ place }: { place: Place }) {
  return (
    <nav className="rail" aria-label="Surfaces">
      {Object.values(SURFACES).map((surface) => (
        <a
          key={surface.title}
          href={address(surface.place)}
          title={`${surface.title} (${spell(surface.shortcut)})`}
          data-shortcut={surface.shortcut}
          aria-current={surfaceOf(place) === surfaceOf(surface.place) ? "page" : undefined}
        >
          <surface.icon />
          {surface.title}
        </a>
      ))}
    </nav>
  );
}
