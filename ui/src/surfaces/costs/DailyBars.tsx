// A bar for each day. Plain elements, as the chart library takes longer to load than the screen may take to open.

import { type KeyboardEvent, useState } from "react";
import type { CostReport } from "../../api/bindings";
import { counted } from "../../kit/words";
import { numberTicks } from "../../renderer/figures/ticks";
import { CostText } from "./CostText";
import { costInWords, dayInWords, dollars, tokens } from "./money";

/** Today alone would be one bar, so it is drawn after the days before it. */
const FEWEST = 7;
const MOST_LABELS = 7;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function DailyBars({ report }: { report: CostReport }) {
  const days = report.daily.slice(-Math.max(report.days, FEWEST));
  const [pointed, point] = useState<string | null>(null);
  const shown = days.find(({ day }) => day === pointed);
  const cost = shown?.cost ?? report.total;
  const isFree = days.every(({ cost }) => cost.amount === 0);
  // With no money to show, the bars still show when the work was done.
  const values = days.map(({ cost }) => (isFree ? cost.inputTokens + cost.outputTokens : cost.amount));
  const ticks = numberTicks([0, ...values], true);
  const height = (value: number) => `${(100 * value) / (ticks.at(-1) ?? 1)}%`;
  const labelEvery = Math.ceil(days.length / MOST_LABELS);
  const move = (event: KeyboardEvent<HTMLElement>, from: number) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const to = Math.max(0, Math.min(days.length - 1, from + step));
    (event.currentTarget.parentElement?.children[to] as HTMLElement | undefined)?.focus();
  };
  return (
    <section className="card padded stack" aria-label="By day">
      <header className="line">
        <h2>{shown ? dayInWords(shown.day) : isFree ? "Tokens by day" : "By day"}</h2>
        {shown && <CostText cost={cost} />}
        <span className="grow clip faint digits cost-tally">
          {counted(cost.calls, "call")} · {tokens(cost.inputTokens)} tokens in, {tokens(cost.cachedTokens)} of them
          cached · {tokens(cost.outputTokens)} out
        </span>
      </header>
      <div className="cost-plot">
        {ticks.map((tick) => (
          <div key={tick} className="cost-tick" style={{ bottom: height(tick) }} aria-hidden>
            <span>{isFree ? tokens(tick) : dollars(tick)}</span>
          </div>
        ))}
        <ol onPointerLeave={() => point(null)}>
          {days.map(({ day, cost }, at) => {
            const back = days.length - 1 - at;
            return (
              <li
                key={day}
                tabIndex={back === 0 ? 0 : -1}
                aria-label={`${dayInWords(day)}: ${costInWords(cost)}`}
                data-outside={back >= report.days || undefined}
                onPointerEnter={() => point(day)}
                onFocus={() => point(day)}
                onBlur={() => point(null)}
                onKeyDown={(event) => move(event, at)}
              >
                {!isFree && cost.unpriced > 0 && <i />}
                {!!values[at] && <div style={{ height: height(values[at]) }} />}
                {back % labelEvery === 0 && <span aria-hidden>{back === 0 ? "Today" : dayInWords(day)}</span>}
              </li>
            );
          })}
        </ol>
      </div>
      {!isFree && days.some(({ cost }) => cost.unpriced > 0) && (
        <p className="line faint cost-key">
          <i /> Also had unpriced calls
        </p>
      )}
    </section>
  );
}
