// Column widths, judged from the first rows so that they hold still while the person scrolls.

import type { Column, Row, Rows } from "../../api/bindings";
import type { Widths } from "./arrangement";

const PADDING = 22;
const SORT_MARK = 12;
const ICON_BUTTON = 26;
const TONE_GLYPH = 20;
const TOTAL_WORD = 44;
/** A table of more columns scrolls sideways anyway, so its words are not squeezed as far. */
const MOST_TO_FIT = 9;
/** So few are all that there are. */
const FEW_ROWS = 30;
export const CHECKBOX_WIDTH = 34;

/** More than these go in a menu. */
export const MOST_ROW_BUTTONS = 2;

export function isNumber({ kind, choice }: Column): boolean {
  return !choice && (kind === "integer" || kind === "real" || kind === "money" || kind === "percent");
}

export const isDate = ({ kind }: Column) => kind === "date" || kind === "datetime";
export const isChronological = (column: Column) => isDate(column) || column.kind === "time";

const WORDS = ["text", "markdown", "file", "link", "tags"];
const DRAWN: Partial<Record<Column["kind"], number>> = { boolean: 48, image: 64, rating: 104 };
const clamp = (least: number, value: number, most: number) => Math.round(Math.max(least, Math.min(value, most)));

type Track = { least: number; track: string };

let ruler: CanvasRenderingContext2D | null;

/** With every digit as wide as a zero, as a table sets them. */
function measured(text: string, font: string): number {
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text.replace(/\d/g, "0")).width * 1.03;
}

/** Spare room is shared out, and words give way when there is too little. Figures and dates are never squeezed. */
export function tracksOf(columns: Column[], rows: Row[], totals: Rows["totals"], own: Widths = {}): Track[] {
  return columns.map((column, index) => {
    const width = own[column.name];
    if (width) return { least: width, track: index === columns.length - 1 ? `minmax(${width}px, 1fr)` : `${width}px` };
    const total = totals[column.name];
    const around = Math.max(
      measured(column.label, "500 12px") + PADDING,
      total?.text ? measured(total.text, "600 13px") + PADDING + TOTAL_WORD : 0,
    );
    const texts = rows.map((row) => row.cells[index]?.slice(0, 80) ?? "").sort((a, b) => b.length - a.length);
    const longest = Math.max(0, ...texts.slice(0, 8).map((text) => measured(text, column.lead ? "520 13px" : "13px")));
    const glyph = rows.some((row) => row.tones[column.name] || (column.lead && row.tone)) ? TONE_GLYPH : 0;
    // Each tag has edges.
    const content = longest * (column.kind === "tags" ? 1.4 : 1) + PADDING + glyph;
    if (!column.choice && WORDS.includes(column.kind)) {
      const wanted = clamp(80, Math.max(around + SORT_MARK, content), 420);
      const tight = columns.length <= MOST_TO_FIT ? 40 : 0;
      const least = Math.min(wanted, (index === 0 ? 160 : 140) - tight + glyph);
      return { least, track: `minmax(${least}px, ${wanted}fr)` };
    }
    // A badge has edges, and later rows may hold larger figures.
    const spare = (column.choice ? 10 : 0) + (rows.length < FEW_ROWS ? 0 : isNumber(column) ? 14 : 6);
    const needed = column.bar ? 160 : (DRAWN[column.kind] ?? Math.max(rows.length > 0 ? 60 : 84, content + spare));
    const least = clamp(0, Math.max(around, needed), 220);
    return { least, track: `minmax(${least}px, ${least + SORT_MARK}fr)` };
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
    const labels = actions.slice(0, MOST_ROW_BUTTONS).map(({ label }) => Math.min(label.length * 7 + 30, 164));
    const icons = [actions.length > MOST_ROW_BUTTONS, edit, remove].filter(Boolean).length;
    return Math.max(
      widest,
      labels.reduce((sum, width) => sum + width, icons * ICON_BUTTON),
    );
  }, 0);
  return widest && widest + 16;
}
