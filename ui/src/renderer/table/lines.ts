// A table is a run of lines, each a row or the header of a group. The host sends them a block at a time.

import type { Arrangement, Column, Failure, Row, RowGroup, Rows } from "../../api/bindings";
import { command } from "../../api/command";
import { figure } from "../../kit/locale";
import type { Target } from "../../shell/navigation";

export const BLOCK = 50;
export const MOST_AT_ONCE = 500;
/** The host's own limit on one change, which copying shares. */
export const MOST_ROWS = 10_000;

export type Line = { row: Row; group?: undefined } | { group: RowGroup; row?: undefined };

/** One arrangement of one table, and its first lines. */
export type Source = {
  target: Target;
  path: string;
  table: string;
  arrangement: Arrangement;
  columns: Column[];
  first: Rows;
};

export function request(
  { target, path, table, arrangement }: Omit<Source, "first" | "columns">,
  offset: number,
  limit = BLOCK,
) {
  return { ...target, path, table, window: { ...arrangement, offset, limit } };
}

const merged = new WeakMap<Rows, Line[]>();

export function linesOf(block: Rows, offset: number): Line[] {
  let lines = merged.get(block);
  if (!lines) {
    lines = block.rows.map((row): Line => ({ row }));
    for (const group of block.groups) if (group.line >= offset) lines.splice(group.line - offset, 0, { group });
    merged.set(block, lines);
  }
  return lines;
}

export function tooMany(): Failure {
  const most = figure(MOST_ROWS);
  const message = `At most ${most} rows can be changed or copied at once. Select fewer, or filter the table first.`;
  return { code: "limit", message };
}

/** The rows on the lines from `start` up to `end`. */
export async function rowsBetween(source: Source, start: number, end: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (let offset = start; offset < end; offset += MOST_AT_ONCE)
    rows.push(...(await command("rows", request(source, offset, Math.min(MOST_AT_ONCE, end - offset)))).rows);
  return rows;
}

/** Every row that matches, those of closed groups too. */
export function allRows(source: Source): Promise<Row[]> {
  const { arrangement, first } = source;
  if (first.rows.length === first.total) return Promise.resolve(first.rows);
  return rowsBetween({ ...source, arrangement: { ...arrangement, group: null } }, 0, first.total);
}

/** Whether the rows have an `id` that tells them apart. A join may repeat one. */
export function hasIds({ rows }: Rows): boolean {
  const ids = new Set(rows.map(({ values }) => values.id ?? null));
  return !ids.has(null) && ids.size === rows.length;
}

/** Tells a row from the others, also after it has moved. One with no key of its own is another row once it changes. */
export const keyOf = (row: Row, byId: boolean) =>
  JSON.stringify((row.edit ?? row.delete)?.input ?? (byId ? row.values.id : null) ?? row.values);
