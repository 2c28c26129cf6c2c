// Whether a bot earns its keep: its runs, its items and its cost, for 7 days and for 30.

import type { ReactNode } from "react";
import type { BotId, BotNumbers } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { CostText } from "../costs/CostText";

export function Numbers({ bot }: { bot: BotId }) {
  return (
    <Answered query={useAnswer("bot_numbers", { bot })}>
      {(spans) => spans.some(({ runs }) => runs.length > 0) && <Table spans={spans} />}
    </Answered>
  );
}

function Table({ spans }: { spans: BotNumbers[] }) {
  const row = (label: string, cell: (span: BotNumbers) => ReactNode, className?: string) => (
    <tr key={label} className={className}>
      <th scope="row">{label}</th>
      {spans.map((span) => (
        <td key={span.days}>{cell(span)}</td>
      ))}
    </tr>
  );
  // The longest span has every outcome that the others have.
  const labels = spans.at(-1)?.runs.map(({ label }) => label) ?? [];
  return (
    <Section title="Numbers">
      <div className="card">
        <table className="bot-numbers digits">
          <thead>
            <tr>
              <td />
              {spans.map(({ days }) => (
                <th key={days} scope="col">
                  {days} days
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {row("Check-ins", ({ runs }) => runs.reduce((sum, { count }) => sum + count, 0))}
            {labels.map((label) =>
              row(label, ({ runs }) => runs.find((tally) => tally.label === label)?.count ?? 0, "part"),
            )}
          </tbody>
          <tbody>
            {row("Items raised", ({ items }) => items.raised)}
            {row(
              "Started, out of started and hidden",
              ({ items: { started, hidden } }) => (started + hidden > 0 ? `${started} of ${started + hidden}` : "None"),
              "part",
            )}
          </tbody>
          <tbody>
            {row("Cost", ({ cost }) => (cost.calls > 0 ? <CostText cost={cost} /> : "None"))}
            {row("Check-ins that reached a model", ({ reachedModel }) => reachedModel, "part")}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
