// The up and down arrows, in a list of links.

import type { KeyboardEvent } from "react";

/** An `onKeyDown` that moves the focus among whatever matches `selector` within its element. */
export const arrowsAmong = (selector: string) => (event: KeyboardEvent<HTMLElement>) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const at = stops.indexOf(event.target as HTMLElement);
  if (at < 0) return;
  event.preventDefault();
  stops[at + by]?.focus();
};
