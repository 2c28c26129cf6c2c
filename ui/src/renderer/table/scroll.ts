// Which lines a scroll position shows. Browsers cap an element's height below that of a million rows, so past
// `TALLEST` a pixel of scrolling stands for more than one pixel of rows. Virtual-list libraries do not do this.

export const ROW_HEIGHT = 34;
const TALLEST = 8_000_000;

/** `total` lines, seen through a gap of `view` pixels. */
export type Extent = { total: number; view: number };

/** The lines from `start` up to `end`, of which the top `shift` pixels are out of sight. */
export type Span = { start: number; end: number; shift: number };

export const bodyHeight = (total: number) => Math.min(total * ROW_HEIGHT, TALLEST);

function scaleOf({ total, view }: Extent): number {
  return total * ROW_HEIGHT > TALLEST ? (total * ROW_HEIGHT - view) / (TALLEST - view) : 1;
}

export function spanAt(extent: Extent, scrollTop: number): Span {
  const scrolled = Math.max(0, Math.min(scrollTop, bodyHeight(extent.total) - extent.view));
  const passed = Math.round(scrolled * scaleOf(extent));
  const start = Math.floor(passed / ROW_HEIGHT);
  const end = Math.min(extent.total, Math.ceil((passed + extent.view) / ROW_HEIGHT));
  return { start, end, shift: passed - start * ROW_HEIGHT };
}

/** The nearest scroll position from which the whole of a line is seen. */
export function scrollToShow(extent: Extent, scrollTop: number, line: number): number {
  const scale = scaleOf(extent);
  const least = Math.ceil(((line + 1) * ROW_HEIGHT - extent.view) / scale);
  return Math.max(least, Math.min(scrollTop, Math.floor((line * ROW_HEIGHT) / scale)));
}
