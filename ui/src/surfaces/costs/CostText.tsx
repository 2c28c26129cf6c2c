// A cost, with how sure it is.

import type { Cost } from "../../api/bindings";
import { counted } from "../../kit/words";
import { caveats, dollars, withoutAmount } from "./money";

/** Draws nothing where no model was called. */
export function CostText({ cost }: { cost: Cost | null | undefined }) {
  if (!cost || cost.calls === 0) return null;
  const said = caveats(cost).join(" ");
  return (
    <span className="digits" title={explained(cost)}>
      {withoutAmount(cost) ?? (
        <>
          {cost.cut > 0 && <span className="faint">at least </span>}
          {dollars(cost.amount)}
          {said && <span className="faint cost-caveats"> {said}</span>}
        </>
      )}
    </span>
  );
}

export function explained({ calls, estimated, unpriced, local, cut }: Cost): string {
  const parts: [number, string][] = [
    [calls - estimated - unpriced - local, "as the provider reported"],
    [estimated, "estimated from list prices"],
    [cut, "cut off or still going, which may have cost more"],
    [unpriced, "with no known price, left out of the amount"],
    [local, "on this machine"],
  ];
  return parts.flatMap(([count, how]) => (count > 0 ? [`${counted(count, "call")} ${how}`] : [])).join("\n");
}
