// What goes stale when the runs of an experiment move on.

import type { Stale } from "../changes";

export const ofCells = (_experiment: number): Stale[] => [];
