// Selected cells as a spreadsheet reads them, and what they add up to.

import type { Column, Row } from "../../api/bindings";
import { isNumber } from "./widths";

/** A column, and its place among a row's cells. */
export type Placed = { column: Column; at: number };

/** Tabs between cells, and quotation marks where a cell would otherwise be split. */
export function asTsv(rows: Row[], columns: Placed[], locale: string, headings = false): string {
  const exact = new Intl.NumberFormat(locale, { useGrouping: false, maximumFractionDigits: 20 });
  const textOf = (row: Row, { column, at }: Placed) => {
    const [value, shown] = [row.values[column.name], row.cells[at] ?? ""];
    // What shows may be rounded, or spelled in a way that a spreadsheet takes for text.
    if (typeof value === "number" && isNumber(column))
      return column.kind === "real" ? exact.format(value) : shown.replace("−", "-");
    if (typeof value === "number" && column.kind === "rating") return exact.format(value);
    if (typeof value === "string" && (column.kind === "date" || column.kind === "time")) return guarded(value);
    return guarded(shown);
  };
  const lines = rows.map((row) => columns.map((placed) => textOf(row, placed)));
  if (headings) lines.unshift(columns.map(({ column }) => guarded(column.label)));
  const quoted = (cell: string) => (/["\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = lines.map((cells) => cells.map(quoted).join("\t")).join("\n");
  // A last line that is empty would be taken for the end of the one before.
  return text.endsWith("\n") ? `${text}\n` : text;
}

/** An apostrophe keeps a spreadsheet from running text as a formula. Pasting here takes it off again. */
const guarded = (text: string) => (/^'*\s*[=+\-@]/.test(text) ? `'${text}` : text);

/** Nothing where there are no two numbers, or where amounts are mixed with other numbers. */
export function sumOf(rows: Row[], columns: Placed[], locale: string, currency: string) {
  const numeric = columns.map(({ column }) => column).filter(isNumber);
  const numbers = rows
    .flatMap((row) => numeric.map(({ name }) => row.values[name]))
    .filter((value) => typeof value === "number");
  const [kind, other] = new Set(numeric.map(({ kind }) => (kind === "integer" ? "real" : kind)));
  if (numbers.length < 2 || other) return;
  const style = kind === "money" ? "currency" : kind === "percent" ? "percent" : "decimal";
  const format = new Intl.NumberFormat(locale, {
    style,
    currency,
    ...(kind !== "money" && { maximumFractionDigits: 4 }),
  });
  // Amounts are added as minor units, so the sum is exact.
  const unit = kind === "money" ? 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0) : 1;
  const sum = numbers.reduce((sum, value) => sum + value, 0);
  return { sum: format.format(sum / unit), average: format.format(sum / numbers.length / unit) };
}
