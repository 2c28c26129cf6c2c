// What goes stale when the host says that `projects` changed.

import type { Stale } from "../changes";

export const OF_PROJECTS: Stale[] = [
  ["projects"],
  ["project"],
  ["project_names"],
  ["project_folders"],
  ["bot_sources"],
  ["scope"],
  ["traces"],
];
