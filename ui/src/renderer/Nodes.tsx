// Draws each kind of node.

import * as Radix from "@radix-ui/react-tabs";
import { Eye, EyeOff } from "lucide-react";
import { useEffect, useState } from "react";
import type { Node, Tone } from "../api/bindings";
import { Button } from "../kit/Button";
import { Section } from "../kit/layout";
import { lazily } from "../kit/lazily";
import { Status } from "../kit/Status";
import { ActionButton, PageLink } from "./controls";
import { Detail } from "./Detail";
import { drawn } from "./drawn";
import { DialogView } from "./figures/DialogView";
import { StatChange } from "./figures/StatChange";
import { PageForm } from "./form/ActionForm";
import { Views } from "./layout/Views";
import { Markdown } from "./Markdown";
import { identify, usePage, usePageState } from "./page";
import { TableView } from "./table/TableView";
import { buttonsOf, keysOf, secretOf } from "./tree";

type Of<T extends Node["type"]> = { node: Extract<Node, { type: T }> };

const PaperTable = lazily(async () => (await import("./paper/PaperTable")).PaperTable);
const ChartView = lazily(async () => (await import("./ChartView")).ChartView, <div className="card chart" />);
const ListView = lazily(async () => (await import("./collections/ListView")).ListView, <div />);
const CardsView = lazily(async () => (await import("./collections/CardsView")).CardsView, <div />);
const BoardView = lazily(async () => (await import("./collections/BoardView")).BoardView, <div />);
const CalendarView = lazily(async () => (await import("./collections/CalendarView")).CalendarView, <div />);
const ChecklistView = lazily(async () => (await import("./collections/ChecklistView")).ChecklistView, <div />);
const BadgeView = lazily(async () => (await import("./collections/BadgeView")).BadgeView, <div />);
const ProgressView = lazily(async () => (await import("./figures/ProgressView")).ProgressView, <div />);
const HeatmapView = lazily(async () => (await import("./figures/HeatmapView")).HeatmapView, <div />);
const PivotView = lazily(async () => (await import("./figures/PivotView")).PivotView, <div />);
const FilterView = lazily(async () => (await import("./figures/FilterView")).FilterView, <div />);
const TimerView = lazily(async () => (await import("./figures/TimerView")).TimerView, <div />);

export function Nodes({ nodes, className = "nodes" }: { nodes: Node[]; className?: string }) {
  const keys = keysOf(nodes);
  return (
    <div className={className} ref={(element) => void (element && drawn.set(element, nodes))}>
      {nodes.map((node, index) => (
        <NodeView key={keys[index]} node={node} />
      ))}
    </div>
  );
}

function NodeView({ node }: { node: Node }) {
  const { onPaper } = usePage();
  switch (node.type) {
    case "section":
      if (node.focus) return <Focus node={node} />;
      return node.title ? (
        <Section title={node.title} about={node.description}>
          <Nodes nodes={node.children} />
        </Section>
      ) : (
        <div className="stack">
          {node.description && <p className="soft">{node.description}</p>}
          <Nodes nodes={node.children} />
        </div>
      );
    case "row":
      return <Nodes nodes={node.children} className="side-by-side" />;
    case "tabs":
      return <Tabs node={node} />;
    case "reveal":
      return <Reveal node={node} />;
    case "text":
      return (
        <p className={node.large ? "text prose large" : "text prose"} data-status={node.tone ?? undefined}>
          <ToneMark tone={node.tone} />
          {node.text}
        </p>
      );
    case "markdown":
      return <Markdown text={node.text} />;
    case "stat":
      return <Stat node={node} />;
    case "table":
      return onPaper ? <PaperTable table={node} /> : <TableView table={node} />;
    case "form":
      return <PageForm {...node} />;
    case "detail":
      return <Detail detail={node} />;
    case "button":
      return <ActionButton action={node.action} />;
    case "link":
      return (
        <PageLink to={node.to} shortcut={node.shortcut}>
          {node.label}
        </PageLink>
      );
    case "chart":
      return <ChartView chart={node} />;
    case "dialog":
      return (
        <DialogView label={node.label} title={node.title}>
          <Nodes nodes={node.children} />
        </DialogView>
      );
    case "list":
      return <ListView node={node} />;
    case "cards":
      return <CardsView node={node} />;
    case "board":
      return <BoardView node={node} />;
    case "calendar":
      return <CalendarView node={node} />;
    case "checklist":
      return <ChecklistView node={node} />;
    case "badge":
      return <BadgeView node={node} />;
    case "progress":
      return <ProgressView node={node} />;
    case "heatmap":
      return <HeatmapView node={node} />;
    case "pivot":
      return <PivotView node={node} />;
    case "filter":
      return (
        <div className="stack filter-with-views">
          <FilterView node={node} />
          <Views component={node.id} name="the filters" />
        </div>
      );
    case "timer":
      return <TimerView node={node} />;
  }
}

function Focus({ node }: Of<"section">) {
  return (
    <section className="card focus" aria-label={node.title ?? undefined} aria-live="polite">
      {node.title && <h2>{node.title}</h2>}
      {node.description && <p className="faint">{node.description}</p>}
      <Nodes nodes={node.children} />
    </section>
  );
}

const TONE_WORDS = { ok: "OK", warn: "Warning", fail: "Problem" };

/** Colour alone never carries a status. */
function ToneMark({ tone }: { tone: Tone | null }) {
  return (
    tone &&
    tone !== "muted" && (
      <Status is={tone}>
        <span className="unseen">{TONE_WORDS[tone]} </span>
      </Status>
    )
  );
}

function Stat({ node }: Of<"stat">) {
  return (
    <dl className="card stat" aria-label={node.label}>
      <dt className="line">
        <span className="grow clip">{node.label}</span>
        <ToneMark tone={node.tone} />
      </dt>
      <dd className={node.tone === "muted" ? "stat-value soft" : "stat-value"}>{node.text || "–"}</dd>
      {node.change && <StatChange change={node.change} />}
      {node.hint && <dd className="faint">{node.hint}</dd>}
    </dl>
  );
}

function Tabs({ node }: Of<"tabs">) {
  // By position, since a label may hold a count that changes.
  const [chosen, choose] = usePageState(keysOf([node]).join(), 0);
  const open = chosen < node.tabs.length ? chosen : 0;
  return (
    <Radix.Root className="tabs" value={`${open}`} onValueChange={(value) => choose(Number(value))}>
      <Radix.List>
        {node.tabs.map(({ label }, index) => (
          <Radix.Trigger key={index} value={`${index}`}>
            {label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content key={open} value={`${open}`} tabIndex={-1}>
        <Nodes nodes={node.tabs[open]?.children ?? []} />
      </Radix.Content>
    </Radix.Root>
  );
}

function Reveal({ node }: Of<"reveal">) {
  // It hides again when what it holds is something else, such as the next card's answer.
  const secret = secretOf(node.children);
  const [revealed, reveal] = useState<string | null>(null);
  const open = revealed === secret;
  // And after its own button has run, as the next card may be the same one.
  const { running } = usePage();
  const isAnswered = !!running && buttonsOf(node.children).map(identify).includes(identify(running));
  useEffect(() => (isAnswered ? () => reveal(null) : undefined), [isAnswered]);
  return (
    <div className="nodes">
      <Button
        icon={open ? EyeOff : Eye}
        shortcut={node.shortcut}
        aria-expanded={open}
        data-command={node.label}
        onClick={() => reveal(open ? null : secret)}
      >
        {node.label}
      </Button>
      {open && <Nodes nodes={node.children} className="nodes revealed" />}
    </div>
  );
}
