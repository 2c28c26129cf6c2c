// A run's spans as bars on one axis of time. A row opens to what the ledger knows of it.

import { Cpu, Globe, Hand, Hourglass, type LucideIcon, RotateCw, SquareFunction, Wrench } from "lucide-react";
import { useState } from "react";
import type { RunEventKind, TraceRow, TraceSpan, Usage } from "../../api/bindings";
import { exactTime, figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { lasting } from "../../kit/time";
import { humanise } from "../../kit/words";
import { titleOf } from "../ask/tools";
import { RunWord } from "../workflows/RunView";
import { ticks } from "./scale";
import { KINDS, useAppNames } from "./words";

const ICONS: Record<RunEventKind, LucideIcon> = {
  queue: Hourglass,
  model: Cpu,
  retry: RotateCw,
  tool: Wrench,
  approval: Hand,
  call: SquareFunction,
  errand: Globe,
};

const WAITS: Partial<Record<RunEventKind, string>> = {
  queue: "Waiting in the queue",
  retry: "Waiting to try again",
  approval: "Waiting for your answer",
};

const HASH = /^[\da-f]{32,}$/;

type Detail = { model?: string; app?: string; toolboxName?: string; usage?: Usage; firstTokenMs?: number };
type Axis = { start: number; end: number; at: (milliseconds: number) => string };

export function Timeline({ run, spans, end }: { run: TraceRow; spans: TraceSpan[]; end: number }) {
  const length = Math.max(1, end - run.startedAt);
  const axis = { start: run.startedAt, end, at: (milliseconds: number) => `${(milliseconds / length) * 100}%` };
  const depths = new Map<number | null, number>([[null, 0]]);
  for (const { id, parent } of spans) depths.set(id, (depths.get(parent) ?? 0) + 1);
  const names = useAppNames();
  const Icon = KINDS[run.kind].icon;
  return (
    <div className="card timeline">
      <div className="span-row axis" aria-hidden>
        <span className="faint">Span</span>
        <span className="track">
          {ticks(length).map((tick) => (
            <span key={tick} className="faint digits" style={{ left: axis.at(tick) }}>
              {lasting(tick)}
            </span>
          ))}
        </span>
      </div>
      <div className="span-row">
        <span className="line">
          <Icon />
          <strong className="clip">{names.titleOfRun(run)}</strong>
        </span>
        <span className="track">
          <span className="bar" data-kind="run" style={{ width: "100%" }} />
        </span>
        <span className="faint digits end">{lasting(end - run.startedAt)}</span>
      </div>
      <ol aria-label="Spans">
        {spans.map((span) => (
          <Span key={span.id} span={span} depth={depths.get(span.id) ?? 1} axis={axis} names={names} />
        ))}
      </ol>
    </div>
  );
}

type SpanProps = { span: TraceSpan; depth: number; axis: Axis; names: ReturnType<typeof useAppNames> };

function Span({ span, depth, axis, names: { nameOf, describe } }: SpanProps) {
  const [open, setOpen] = useState(false);
  const { model, app, toolboxName, usage, firstTokenMs } = span.detail as Detail;
  const took = (span.endedAt ?? axis.end) - span.startedAt;
  const tokens = usage && `${figure(usage.inputTokens)} in, ${figure(usage.outputTokens)} out`;
  const said = span.kind === "tool" ? titleOf(span.title) : describe(app, span.title);
  const name = WAITS[span.kind] ?? (span.kind === "model" ? model : null) ?? said;
  const Icon = ICONS[span.kind];
  const left = axis.at(span.startedAt - axis.start);
  return (
    <li>
      <button type="button" className="span-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span style={{ paddingLeft: depth * 14 }}>
          <span className="line">
            <Icon />
            <span className="clip grow">
              {name} <span className="faint">{tokens ?? toolboxName ?? (app && nameOf(app))}</span>
            </span>
            <SpanWord span={span} />
          </span>
          {span.answer && <Status is={span.answer.allowed ? "ok" : "off"}>{span.answer.words}</Status>}
          {span.error && !span.answer && <span className="faint clip cause">{span.error}</span>}
        </span>
        <span className="track">
          <span className="bar" data-kind={span.kind} data-outcome={span.status} style={{ left, width: axis.at(took) }}>
            {!!firstTokenMs && <span style={{ width: `${Math.min(100, (firstTokenMs / took) * 100)}%` }} />}
          </span>
        </span>
        <span className="faint digits end">{lasting(took)}</span>
      </button>
      {open && <SpanFacts span={span} said={said} offset={span.startedAt - axis.start} />}
    </li>
  );
}

/** Nothing where all went well, or where the line below says what happened. */
function SpanWord({ span: { kind, status, answer } }: { span: TraceSpan }) {
  if (kind === "approval" && status === "running") return <Status is="needs_you" />;
  if (status === "succeeded" || kind === "retry" || answer?.allowed === false) return null;
  return <RunWord status={status} />;
}

function fact(key: string, value: unknown): [string, string] {
  const name = humanise(key.replace(/Ms$/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
  if (typeof value !== "number") return [name, value === true ? "Yes" : String(value)];
  return [name, key.endsWith("Ms") ? lasting(value) : figure(value)];
}

/** Nested values are listed with the rest. Who answered is told in words instead. */
function flat(detail: unknown): [string, string][] {
  return Object.entries(detail ?? {}).flatMap(([key, value]): [string, string][] => {
    if (!value || key === "allowedBy" || key === "answer") return [];
    return typeof value === "object" && !Array.isArray(value) ? flat(value) : [fact(key, value)];
  });
}

function SpanFacts({ span, said, offset }: { span: TraceSpan; said: string; offset: number }) {
  // Only an id that can be used elsewhere is worth showing, which Whittle's own are not.
  const id = said !== span.name && span.title === span.name && span.name;
  const facts = [
    [span.kind === "errand" ? "Outside the app" : humanise(span.kind), said],
    ["Began", `${exactTime(span.startedAt)}, ${lasting(offset)} into the run`],
    ...(span.answer ? [["Answer", span.answer.words]] : []),
    ...(span.error ? [["Error", span.error]] : []),
    ...flat(span.detail),
  ].slice(span.kind === "model" ? 1 : 0);
  return (
    <dl className="span-facts">
      {facts.map(([name, value], at) => (
        <div key={`${name} ${value}`}>
          <dt className="faint">{name}</dt>
          <dd className={HASH.test(`${value}`) ? "prose mono" : "prose"}>
            {value} {at === 0 && id && <code className="faint">{id}</code>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
