// The column beside the briefing: systems, spend and budget, the run in hand and recent runs.

import "../costs/costs.css";
import { Activity, Archive, Bell, Cable, CalendarClock, Cpu, type LucideIcon, Radar } from "lucide-react";
import { useState } from "react";
import type { Budgets, System, SystemKind } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { useScope } from "../../shell/scope";
import { CostText } from "../costs/CostText";
import { Gauges } from "../costs/Gauges";
import { GlanceRuns } from "./GlanceRuns";
import { More } from "./Sentence";

const ICONS: Record<SystemKind, LucideIcon> = {
  route: Cpu,
  connection: Cable,
  channel: Bell,
  collector: Activity,
  bots: Radar,
  automations: CalendarClock,
  backups: Archive,
};
const SYSTEMS_AT_FIRST = 8;

export function Glance() {
  const unscoped = useScope() !== undefined && <span className="faint">All projects</span>;
  return (
    <>
      <Section title="Systems" actions={unscoped}>
        <Answered query={useAnswer("systems", {})}>{(systems) => <Systems systems={systems} />}</Answered>
      </Section>
      <Section title="Spend" actions={unscoped || <More to={{ at: "costs" }}>All costs</More>}>
        <Answered query={useAnswer("budgets", {})}>{(budgets) => <Spend budgets={budgets} />}</Answered>
      </Section>
      <GlanceRuns />
    </>
  );
}

function Systems({ systems }: { systems: System[] }) {
  const [most, setMost] = useState(SYSTEMS_AT_FIRST);
  return (
    <div className="glance-rows">
      {systems.slice(0, most).map(({ kind, name, status, note, address }) => {
        const Icon = ICONS[kind];
        return (
          <a key={`${kind} ${name}`} className="line" href={address} title={note ?? undefined}>
            <Icon />
            <span className="grow clip">{name}</span>
            <Status is={status} />
          </a>
        );
      })}
      {systems.length > most && (
        <button type="button" className="faint" onClick={() => setMost(Infinity)}>
          Show all {systems.length} systems
        </button>
      )}
    </div>
  );
}

function Spend({ budgets }: { budgets: Budgets }) {
  return (
    <>
      {/* A daily budget has a gauge, which says the same. */}
      {budgets.daily === null && (
        <p className="line">
          <span className="grow soft">Today</span>
          {budgets.today.calls > 0 ? <CostText cost={budgets.today} /> : <span className="faint">No model calls</span>}
        </p>
      )}
      <Gauges budgets={budgets} />
    </>
  );
}
