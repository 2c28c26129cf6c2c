// What goes stale when the host says that `skills` changed.

import type { Stale } from "../changes";

export const OF_SKILLS: Stale[] = [["skills"], ["skill"]];
