// What goes stale when the host says that `research` changed.

import type { Stale } from "../changes";

export const OF_RESEARCH: Stale[] = [];
