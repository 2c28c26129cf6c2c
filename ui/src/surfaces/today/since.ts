// When something happened, in a few characters that stay true on a screen that is left open.

import { ago } from "../data/words";

/** The time for today, and then "yesterday" or "3 days ago". */
export function since(at: number): string {
  const days = ago(at);
  return days === "today" ? new Date(at).toTimeString().slice(0, 5) : days;
}
