// Column widths, judged from the first rows so that they hold still while the person scrolls.

import type { Column, Row, Rows } from "../../api/bindings";
import type { Widths } from "./arrangement";

const CHARACTER = 7.2;
const PADDING = 22;
const SORT_MARK = 12;
const ICON_BUTTON = 26;
const TONE_GLYPH = 20;
const TOTAL_WORD = 44;
export const CHECKBOX_WIDTH = 34;

/** More than these go in a menu. */
export const MOST_ROW_BUTTONS = 2;

export function isNumber({ kind, choice }: Column): boolean {
  return !choice && (kind === "integer" || kind === "real" || kind === "money" || kind === "percent");
}

export const isDate = ({ kind }: Column) => kind === "date" || kind === "datetime";

const WORDS = ["text", "markdown", "file", "link", "tags"];
const DRAWN: Partial<Record<Column["kind"], number>> = { boolean: 48, image: 64, rating: 104 };
const clamp = (least: number, value: number, most: number) => Math.round(Math.max(least, Math.min(value, most)));

type Track = { least: number; track: string };

/** Spare room is shared out, and words give way when there is too little. Figures and dates are never squeezed. */
export function tracksOf(columns: Column[], rows: Row[], totals: Rows["totals"], own: Widths = {}): Track[] {
  return columns.map((column, index) => {
    const width = own[column.name];
    if (width) return { least: width, track: index === columns.length - 1 ? `minmax(${width}px, 1fr)` : `${width}px` };
    const total = totals[column.name];
    const around = Math.max(
      column.label.length * (CHARACTER - 0.6) + PADDING + SORT_MARK,
      total ? total.text.length * CHARACTER + PADDING + TOTAL_WORD : 0,
    );
    const longest = rows.reduce((longest, row) => Math.max(longest, row.cells[index]?.length ?? 0), 0);
    const glyph = column.lead ? TONE_GLYPH : 0;
    // Each tag has edges.
    const content = longest * CHARACTER * (column.kind === "tags" ? 1.3 : 1) + PADDING + glyph;
    if (!column.choice && WORDS.includes(column.kind)) {
      const wanted = clamp(110, Math.max(around, content), 420);
      const least = Math.min(wanted, (index === 0 ? 160 : 140) + glyph);
      return { least, track: `minmax(${least}px, ${wanted}fr)` };
    }
    // Later rows may hold larger figures, and a badge has edges.
    const spare = isNumber(column) || column.choice ? 10 : 0;
    const needed = column.bar ? 160 : (DRAWN[column.kind] ?? Math.max(84, content + spare));
    const least = clamp(0, Math.max(around, needed), 220);
    return { least, track: `minmax(${least}px, ${least}fr)` };
  });
}

/** Every column's width once one has grown by some pixels. The others are held, or they would share out the change. */
export function resized(heading: HTMLElement, by: number): Widths {
  const all = [...(heading.parentElement?.querySelectorAll<HTMLElement>("[data-column]") ?? [])];
  const widthOf = (each: HTMLElement) =>
    clamp(48, each.getBoundingClientRect().width + (each === heading ? by : 0), 1200);
  return Object.fromEntries(all.map((each) => [each.dataset.column, widthOf(each)]));
}

/** The room that the rows' buttons need, which is 0 if they have none. */
export function actionsWidth(rows: Row[]): number {
  const widest = rows.reduce((widest, { actions, edit, delete: remove }) => {
    const labels = actions.slice(0, MOST_ROW_BUTTONS).map(({ label }) => Math.min(label.length * 7 + 22, 164));
    const icons = [actions.length > MOST_ROW_BUTTONS, edit, remove].filter(Boolean).length;
    return Math.max(
      widest,
      labels.reduce((sum, width) => sum + width, icons * ICON_BUTTON),
    );
  }, 0);
  return widest && widest + 16;
}
