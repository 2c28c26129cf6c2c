// The column beside the briefing: systems, spend and budget, the run in hand and recent runs.

import "../costs/costs.css";
import { Activity, Archive, Bell, Cable, CalendarClock, Cpu, type LucideIcon, Radar, Rss } from "lucide-react";
import { useState } from "react";
import type { BudgetKind, Budgets, Cost, System, SystemKind } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { useScope } from "../../shell/scope";
import { CostText } from "../costs/CostText";
import { dollars, withoutAmount } from "../costs/money";
import { GlanceRuns } from "./GlanceRuns";
import { More } from "./Sentence";

const ICONS: Record<SystemKind, LucideIcon> = {
  route: Cpu,
  connection: Cable,
  channel: Bell,
  collector: Activity,
  feeds: Rss,
  bots: Radar,
  automations: CalendarClock,
  backups: Archive,
};
const SYSTEMS_AT_FIRST = 8;

export function Glance() {
  const unscoped = useScope() !== undefined && <span className="faint">Not scoped</span>;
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

function Spend({ budgets: { today, daily, month, monthly, alerts } }: { budgets: Budgets }) {
  const isAlerted = (kind: BudgetKind) => alerts.some(({ budget }) => budget === kind);
  return (
    <>
      <Spent label="Today" cost={today} most={daily} isAlerted={isAlerted("daily")} />
      <Spent label="This month" cost={month} most={monthly} isAlerted={isAlerted("monthly")} />
    </>
  );
}

type SpentProps = { label: string; cost: Cost; most: number | null; isAlerted: boolean };

function Spent({ label, cost, most, isAlerted }: SpentProps) {
  const isFree = cost.calls === 0 || withoutAmount(cost) === "local";
  return (
    <div>
      <p className="line wrap glance-spent digits">
        <span className="soft">{label}</span>
        <span>
          {isFree ? dollars(0) : <CostText cost={cost} />}
          {most !== null && <span className="faint"> of {dollars(most)}</span>}
        </span>
      </p>
      {most !== null && (
        <div className="cost-share" data-alerted={isAlerted || undefined} aria-hidden>
          <div style={{ width: `${cost.amount >= most ? 100 : (100 * cost.amount) / most}%` }} />
        </div>
      )}
    </div>
  );
}
