// What goes stale when the host says that `research` changed.

import type { Stale } from "../changes";

export const OF_RESEARCH: Stale[] = [["feeds"], ["feed_entries"], ["staged"], ["staged_text"], ["bot_sources"]];
