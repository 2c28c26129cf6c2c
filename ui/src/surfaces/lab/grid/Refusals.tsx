// The models that have no route, or that the policy keeps the experiment from.

import type { RoutingPreview } from "../../../api/bindings";
import { isRefused, Refusal } from "../../build/RouteChoice";

/** Models of one route are refused for one reason, which is said once. */
export function Refusals({ routing }: { routing: RoutingPreview[] }) {
  const byReason = new Map(routing.filter(isRefused).map((refused) => [refused.reason, refused]));
  return [...byReason].map(([reason, refused]) => <Refusal key={reason} routing={refused} />);
}
