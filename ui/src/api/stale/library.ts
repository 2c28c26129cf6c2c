// What goes stale when the host says that `library` changed.

import type { Stale } from "../changes";

export const OF_LIBRARY: Stale[] = [
  ["corpora"],
  ["corpus_entries"],
  ["library_search"],
  ["library_entry"],
  ["library_read"],
  ["clones"],
  ["bot_sources"],
  ["ask_preview"],
  ["conversation"],
  ["memory"],
];
