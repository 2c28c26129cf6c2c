// The tools of some stand-ins, as far as they have come.

import { useQueries } from "@tanstack/react-query";
import type { StandIn, StandInDetail } from "../../../api/bindings";
import { ask } from "../../../api/hooks";

export function useStandIns(experiment: number, standIns: StandIn[]): StandInDetail[] {
  const queries = standIns.map((standIn) => ask("stand_in", { experiment, standIn }));
  return useQueries({ queries }).flatMap(({ data }) => data ?? []);
}
