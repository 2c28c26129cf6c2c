// What goes stale when the host says that an experiment changed.

import type { Stale } from "../changes";

export const OF_EXPERIMENTS: Stale[] = [
  ["experiments"],
  ["experiment"],
  ["variant_diff"],
  ["fixture"],
  ["promotion"],
  ["adoption"],
  ["stand_ins"],
];
