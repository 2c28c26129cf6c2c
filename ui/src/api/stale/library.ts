// What goes stale when the host says that `library` changed.

import type { Stale } from "../changes";

export const OF_LIBRARY: Stale[] = [];
