// Moving about a table by keyboard, and the cells between two corners.

/** The headings are line -1. The checkboxes are column -1, and the rows' buttons come after the last column. */
export type Cursor = { line: number; column: number };
export const HEADINGS = -1;
export const CHECKBOXES = -1;

export type Size = { lines: number; columns: number; pageLines: number; checkboxes: boolean; buttons: boolean };

/** All four edges are included. */
export type Range = { top: number; bottom: number; left: number; right: number };

/** Where a key takes the cursor, or nothing if it is not a key that moves it. `far` is Ctrl or Cmd. */
export function moved({ line, column }: Cursor, key: string, far: boolean, size: Size): Cursor | undefined {
  const [lastLine, lastColumn] = [size.lines - 1, size.columns - 1];
  const to = {
    ArrowUp: { line: far ? 0 : line - 1, column },
    ArrowDown: { line: far ? lastLine : line + 1, column },
    ArrowLeft: { line, column: far ? 0 : column - 1 },
    ArrowRight: { line, column: far ? lastColumn : column + 1 },
    PageUp: { line: Math.max(0, line - size.pageLines), column },
    PageDown: { line: line + size.pageLines, column },
    Home: { line: far ? 0 : line, column: 0 },
    End: { line: far ? lastLine : line, column: lastColumn },
  }[key];
  return to && within(to, size);
}

/** The next or previous cell in the order of reading, or nothing past either end. */
export function tabbed({ line, column }: Cursor, step: number, { lines, columns }: Size): Cursor | undefined {
  const at = line * columns + Math.min(column, step > 0 ? columns - 1 : columns) + step;
  return at >= 0 && at < lines * columns ? { line: Math.floor(at / columns), column: at % columns } : undefined;
}

export function within({ line, column }: Cursor, size: Size): Cursor {
  const last = size.buttons ? size.columns : size.columns - 1;
  return {
    line: Math.max(HEADINGS, Math.min(line, size.lines - 1)),
    column: Math.max(size.checkboxes ? CHECKBOXES : 0, Math.min(column, last)),
  };
}

/** Only values are selected, so there may be no range at all. */
export function between(one: Cursor, other: Cursor, { columns }: Size): Range | undefined {
  const range = {
    top: Math.max(0, Math.min(one.line, other.line)),
    bottom: Math.max(one.line, other.line),
    left: Math.max(0, Math.min(one.column, other.column)),
    right: Math.min(columns - 1, Math.max(one.column, other.column)),
  };
  return range.top <= range.bottom && range.left <= range.right ? range : undefined;
}

export const isMany = (range: Range | undefined): range is Range =>
  !!range && (range.top < range.bottom || range.left < range.right);

/** The cell that an event happened in. */
export function cursorAt(target: EventTarget, { checkboxes }: Size): Cursor | undefined {
  const cell = (target as Element).closest(".grid-body [aria-colindex]");
  const row = cell?.parentElement;
  if (!cell || !row) return;
  const index = (element: Element, name: string) => Number(element.getAttribute(name));
  return { line: index(row, "aria-rowindex") - 2, column: index(cell, "aria-colindex") - (checkboxes ? 2 : 1) };
}
