// What goes stale when the host says that `inbox` changed.

import type { Stale } from "../changes";

export const OF_INBOX: Stale[] = [];
