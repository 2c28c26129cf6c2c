// How much of each limit has gone.

import type { BudgetKind, Budgets, Cost, Nanodollars } from "../../api/bindings";
import { costInWords, dollars, tokens } from "./money";

export function Gauges({ budgets }: { budgets: Budgets }) {
  const { month, monthly, today, daily, backgroundTokens, backgroundTokensToday, alerts } = budgets;
  const isAlerted = (kind: BudgetKind) => alerts.some(({ budget }) => budget === kind);
  const money = (kind: BudgetKind, label: string, cost: Cost, most: Nanodollars) => (
    <Gauge
      label={label}
      limit={dollars(most)}
      used={costInWords(cost)}
      share={cost.amount >= most ? 1 : cost.amount / most}
      isAlerted={isAlerted(kind)}
    />
  );
  return (
    <div className="cost-gauges">
      {money("monthly", "This month’s budget", month, monthly)}
      {daily !== null && money("daily", "Today’s budget", today, daily)}
      {budgets.capBackground && (
        <Gauge
          label="Background work"
          limit={`${tokens(backgroundTokens)} tokens`}
          used={`${tokens(backgroundTokensToday)} today`}
          share={backgroundTokensToday >= backgroundTokens ? 1 : backgroundTokensToday / backgroundTokens}
          isAlerted={isAlerted("background_tokens")}
        />
      )}
    </div>
  );
}

type Props = { label: string; limit: string; used: string; share: number; isAlerted: boolean };

function Gauge({ label, limit, used, share, isAlerted }: Props) {
  return (
    <div className="card">
      <p className="line">
        <span className="grow clip soft">{label}</span>
        <span className="digits">{limit}</span>
      </p>
      <div className="cost-share" data-alerted={isAlerted || undefined} aria-hidden>
        <div style={{ width: `${100 * share}%` }} />
      </div>
      <p className="faint digits">{used}</p>
    </div>
  );
}
