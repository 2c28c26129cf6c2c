// What goes stale when the host says that `clones` changed.

import type { Stale } from "../changes";

export const OF_CLONES: Stale[] = [["clones"], ["clone_folders"], ["needs"]];
