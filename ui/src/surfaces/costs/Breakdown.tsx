// The period's cost, split one way.

import { useState } from "react";
import type { CostShare } from "../../api/bindings";
import { modelParts } from "../../kit/words";
import { CostText } from "./CostText";
import { tokens } from "./money";

const AT_FIRST = 6;

export function Breakdown({ by, shares }: { by: string; shares: CostShare[] }) {
  const [all, setAll] = useState(false);
  const hidden = all || shares.length <= AT_FIRST + 1 ? 0 : shares.length - AT_FIRST;
  const total = shares.reduce((sum, { cost }) => sum + cost.amount, 0) || 1;
  const isTwice = (name: string) => shares.filter((share) => share.name === name).length > 1;
  return (
    <div className="card">
      <table className="ruled cost-table cost-shares" aria-label={`By ${by.toLowerCase()}`}>
        <thead>
          <tr>
            <th>{by}</th>
            <th>Tokens</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {shares.slice(0, shares.length - hidden).map(({ id, name, cost }) => (
            <tr key={id}>
              <th scope="row">
                <p className="clip" title={id}>
                  {name}
                  {isTwice(name) && <span className="faint"> {by === "Model" ? modelParts(id).route : id}</span>}
                </p>
                <div className="cost-share" aria-hidden>
                  <div style={{ width: `${(100 * cost.amount) / total}%` }} />
                </div>
              </th>
              <td className="faint">{tokens(cost.inputTokens + cost.outputTokens)}</td>
              <td>
                <CostText cost={cost} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {hidden > 0 && (
        <button type="button" className="cost-more faint" onClick={() => setAll(true)}>
          Show {hidden} more
        </button>
      )}
    </div>
  );
}
