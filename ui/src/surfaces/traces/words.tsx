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

export function Outcome({ run }: { run: TraceRow }) {
  if (run.asking) return <Status is="needs_you" />;
  if (run.queued) return <Status is="not_run">Queued</Status>;
  if (run.status === "succeeded" && run.snagged) return <Status is="warn">Had trouble</Status>;
  return <RunWord status={run.status} />;
}

/** An app or an operation that has gone is known by its id. */
export function useAppNames() {
  const { data: apps = [] } = useAnswer("apps", {});
  const find = (app?: string) => apps.find(({ id }) => id === app);
  const describe = (app: string | undefined, operation: string) =>
    find(app)?.operations.find(({ name }) => name === operation)?.description || operation;
  const nameOf = (app: string) => find(app)?.name ?? app;
  /** The ledger titles a call by its operation, and a change by its app's id. */
  const titleOfRun = ({ kind, title, apps: [app = "", ...others] }: TraceRow) => {
    if (kind === "change" && title.endsWith(` ${app}`)) return title.slice(0, -app.length) + nameOf(app);
    if (kind !== "call") return title;
    return [app, ...others].map((app) => describe(app, title)).find((words) => words !== title) ?? title;
  };
  return { apps, nameOf, describe, titleOfRun };
}
