// What goes stale when the runs of an experiment move on.

import type { Stale } from "../changes";

const OF_ONE = ["lab_batch", "lab_grid", "lab_cell", "lab_evidence"] as const;

/** An edit to an experiment changes which results it has. */
export const OF_RESULTS: Stale[] = OF_ONE.map((name) => [name]);

export const ofCells = (experiment: number): Stale[] => OF_ONE.map((name) => [name, { experiment }]);
