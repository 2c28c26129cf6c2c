// How much of each limit has gone.

import type { Budgets } from "../../api/bindings";
import { dollars, tokens } from "./money";

export function Gauges({ budgets }: { budgets: Budgets }) {
  const { month, monthly, today, daily, backgroundTokens, backgroundTokensToday } = budgets;
  return (
    <div className="cost-gauges">
      <Gauge label="This month’s budget" used={month.amount} most={monthly} spell={dollars} />
      {daily !== null && <Gauge label="Today’s budget" used={today.amount} most={daily} spell={dollars} />}
      {budgets.capBackground && (
        <Gauge label="Background tokens today" used={backgroundTokensToday} most={backgroundTokens} spell={tokens} />
      )}
    </div>
  );
}

type Props = { label: string; used: number; most: number; spell: (amount: number) => string };

function Gauge({ label, used, most, spell }: Props) {
  return (
    <div className="card">
      <p className="line">
        <span className="grow clip soft">{label}</span>
        <span className="digits">
          {spell(used)} <span className="faint">of {spell(most)}</span>
        </span>
      </p>
      <div className="cost-share" aria-hidden>
        <div style={{ width: `${used >= most ? 100 : (100 * used) / most}%` }} />
      </div>
    </div>
  );
}
