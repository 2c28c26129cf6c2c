// What goes stale when the host says that `inbox` changed.

import type { Stale } from "../changes";

export const OF_INBOX: Stale[] = [["inbox_counts"], ["commitments"], ["commitments_week"], ["captures"]];
