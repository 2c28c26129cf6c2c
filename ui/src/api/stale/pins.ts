// What goes stale when the host says that `pins` changed.

import type { Stale } from "../changes";

export const OF_PINS: Stale[] = [["pins"]];
