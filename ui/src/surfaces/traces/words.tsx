// How runs and their spans are put to the person.

import {
  CalendarClock,
  FlaskConical,
  Hammer,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  MessageCircle,
  MessageCircleQuestionMark,
  Mic,
  PencilLine,
  Radar,
  SquareFunction,
  Workflow,
} from "lucide-react";
import type { Channel, RunKind, TraceRow } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Status } from "../../kit/Status";
import { duration } from "../../kit/time";
import { RunWord } from "../workflows/RunView";

export const KINDS: Record<RunKind, { label: string; icon: LucideIcon }> = {
  ask: { label: "Ask", icon: MessageCircle },
  build: { label: "Build", icon: Hammer },
  call: { label: "Call", icon: SquareFunction },
  change: { label: "Change", icon: PencilLine },
  check_in: { label: "Check-in", icon: Radar },
  interview: { label: "Interview", icon: MessageCircleQuestionMark },
  lab: { label: "Lab", icon: FlaskConical },
  lesson: { label: "Lesson", icon: Lightbulb },
  schedule: { label: "Schedule", icon: CalendarClock },
  task: { label: "Task", icon: ListChecks },
  transcription: { label: "Transcription", icon: Mic },
  workflow: { label: "Workflow", icon: Workflow },
};

export const CALLERS: Record<Channel, string> = {
  user: "You",
  ai: "A model",
  mcp: "An MCP client",
  workflow: "A workflow",
  scheduled: "A schedule",
};

export function lasting(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, Math.round(milliseconds))} ms`;
  return milliseconds < 60_000 ? `${Number((milliseconds / 1000).toFixed(2))} s` : duration(milliseconds);
}

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });
export const timeOf = (at: number) => new Date(at).toTimeString().slice(0, 8);
export const dayOf = (at: number) => DAY.format(at);

export function Outcome({ run }: { run: TraceRow }) {
  if (run.asking) return <Status is="needs_you" />;
  if (run.queued) return <Status is="not_run">Queued</Status>;
  if (run.status === "succeeded" && run.snagged) return <Status is="warn">Had trouble</Status>;
  return <RunWord status={run.status} />;
}

/** An app that has gone is known by its id. */
export function useAppNames() {
  const { data: apps = [] } = useAnswer("apps", {});
  return { apps, nameOf: (app: string) => apps.find(({ id }) => id === app)?.name ?? app };
}

const OWN_OPERATIONS = new Map([
  ["release:first", "Activate"],
  ["release:activate", "Activate"],
  ["release:install", "Install"],
  ["release:back", "Go back to a release"],
  ["draft:start", "Start a draft"],
  ["draft:edit", "Edit the draft"],
  ["draft:preview", "Preview the draft"],
  ["data:import", "Import rows"],
  ["data:select", "Query"],
  ["data:undo", "Undo"],
  ["data:redo", "Redo"],
  ["layout:edit", "Change the layout"],
  ["layout:remove", "Change the layout"],
  ["layout:reset", "Reset the layout"],
  ["snapshot:restore", "Restore a snapshot"],
  ["app:export", "Pack"],
  ["app:prune", "Prune"],
  ["app:remove", "Move to the trash"],
  ["app:delete", "Delete for good"],
]);

/** For a glance. Traces keeps the name, which is what its search finds. */
export const plainTitle = (title: string) => OWN_OPERATIONS.get(title) ?? title;
