// What models have cost.

import "./costs.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import type { Cost, CostReport } from "../../api/bindings";
import { ask, useAnswer } from "../../api/hooks";
import { Heading } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { saved, useStore } from "../../kit/store";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";
import { Bills } from "./Bills";
import { Breakdown } from "./Breakdown";
import { explained } from "./CostText";
import { DailyBars } from "./DailyBars";
import { Gauges } from "./Gauges";
import { caveats, dollars, withoutAmount } from "./money";

const period = saved("cost-days", 30);
const SETTINGS = address({ at: "settings", page: "budget" });

export function Costs() {
  const days = useStore(period);
  const report = useQuery({ ...ask("cost_report", { days }), placeholderData: keepPreviousData });
  const budgets = useAnswer("budgets", {}).data;
  const settings = (
    <a className="button" href={SETTINGS}>
      Budget and prices
    </a>
  );
  return (
    <div className="screen wide costs">
      <Heading title="Costs" about="What models have cost, in US dollars." actions={settings} />
      {budgets?.alerts.map(({ budget, title, detail, spent }) => (
        <Notice key={budget} is="warn" word={spent ? "Held" : undefined}>
          <strong>{title}.</strong> {detail}
        </Notice>
      ))}
      <Answered query={report}>
        {(report) => (
          <>
            <fieldset className="cost-periods" aria-label="Period">
              {report.periods.map(([length, cost]) => (
                <Period key={length} days={length} cost={cost} chosen={length === days} />
              ))}
            </fieldset>
            {report.total.calls === 0 ? <Nothing days={report.days} /> : <DailyBars report={report} />}
            {budgets && <Gauges budgets={budgets} />}
            {report.total.calls > 0 && <Breakdowns report={report} />}
            <Bills />
          </>
        )}
      </Answered>
    </div>
  );
}

function Period({ days, cost, chosen }: { days: number; cost: Cost; chosen: boolean }) {
  const instead = withoutAmount(cost);
  return (
    <button
      type="button"
      className="card"
      aria-pressed={chosen}
      title={explained(cost)}
      onClick={() => period.set(days)}
    >
      <span className="soft">{days === 1 ? "Today" : `${days} days`}</span>{" "}
      <span className="digits">
        {!instead && cost.cut > 0 && <span className="faint">at least </span>}
        <strong>{instead ?? dollars(cost.amount)}</strong>
      </span>{" "}
      <span className="faint">{caveats(cost).join(" ") || counted(cost.calls, "call")}</span>
    </button>
  );
}

function Nothing({ days }: { days: number }) {
  return (
    <div className="card">
      <Empty icon={Coins} title={`No model has run ${days === 1 ? "today" : `in the last ${days} days`}.`}>
        <p className="faint">Every question, build and schedule that calls a model is counted here.</p>
      </Empty>
    </div>
  );
}

function Breakdowns({ report }: { report: CostReport }) {
  const { unpriced } = report.total;
  return (
    <>
      <div className="cost-breakdowns">
        <Breakdown by="Model" shares={report.byModel} />
        <Breakdown by="Route" shares={report.byRoute} />
        <Breakdown by="Surface" shares={report.bySurface} />
        <Breakdown by="App" shares={report.byApp} />
      </div>
      {unpriced > 0 && (
        <p className="faint">
          {counted(unpriced, "call")} had no known price, which totals and budgets leave out.{" "}
          <a className="link" href={SETTINGS}>
            Set a price
          </a>{" "}
          for the calls to come.
        </p>
      )}
    </>
  );
}
