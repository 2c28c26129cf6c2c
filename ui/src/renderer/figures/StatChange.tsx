// How a stat has changed from an earlier value.

import { ArrowDown, ArrowUp } from "lucide-react";
import type { StatChange as Change } from "../../api/bindings";

export function StatChange({ change: { direction, amount, better } }: { change: Change }) {
  if (!direction) return <dd className="stat-change">No change</dd>;
  const Arrow = direction === "up" ? ArrowUp : ArrowDown;
  return (
    <dd className="line stat-change" data-status={better === null ? undefined : better ? "ok" : "fail"}>
      <Arrow role="img" aria-hidden={false} aria-label={direction === "up" ? "Up" : "Down"} />
      <span className="digits">{amount}</span> {better !== null && (better ? "· better" : "· worse")}
    </dd>
  );
}
