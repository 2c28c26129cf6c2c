// Fetches a table's lines. What was last drawn stays until its successor is there, and one request is made at a time,
// so typing or dragging the scrollbar skips whatever was passed meanwhile.

import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Arrangement, Table } from "../../api/bindings";
import { command } from "../../api/command";
import { cache } from "../../api/hooks";
import { usePage } from "../page";
import { same } from "../same";
import { BLOCK, type Line, linesOf, request, type Source } from "./lines";
import type { Span } from "./scroll";

const KEPT_MS = 5000;
const BLOCKS_AHEAD = 2;

/** Cells are known by their place, so lines that came for other columns are of no use. */
function linesQuery(source: Omit<Source, "first">, offset: number) {
  const args = request(source, offset);
  const queryKey = ["rows", args, source.columns.map(({ name }) => name)];
  return queryOptions({ queryKey, queryFn: () => command("rows", args), gcTime: KEPT_MS });
}

/** The newest arrangement whose first lines have come. The page brought those of the app's own. */
export function useSource(table: Table, wanted: Arrangement) {
  const { target, path } = usePage();
  const place = { target, path, table: table.id, columns: table.columns };
  const isOwn = same(wanted, table.arrangement);
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    ...linesQuery({ ...place, arrangement: asked }, 0),
    enabled: !same(asked, table.arrangement),
  });
  const behind = !same(wanted, asked);
  useEffect(() => {
    if (behind && !query.isFetching) setAsked(wanted);
  });

  const own: Source = { ...place, arrangement: table.arrangement, first: table.first };
  const [seen, setSeen] = useState(own);
  const newest = isOwn ? own : query.data && { ...place, arrangement: asked, first: query.data };
  if (newest && (newest.first !== seen.first || newest.path !== seen.path || newest.columns !== seen.columns))
    setSeen(newest);
  const failure = isOwn ? null : query.error;
  return { source: seen, failure, retry: query.refetch, waiting: !failure && !same(seen.arrangement, wanted) };
}

/** `base` is taken from a line's number to make its key, so that a jump reuses the elements of the lines it leaves. */
export type Drawn = Span & { lines: Line[]; base: number };

export function useLines(source: Source, span: Span) {
  const first = linesOf(source.first, 0);
  const total = source.first.lines;
  const queryOf = (block: number) => linesQuery(source, block * BLOCK);
  /** Whether the block has any line that the first ones lack. */
  const isFetched = (block: number) => Math.max(first.length, block * BLOCK) < Math.min((block + 1) * BLOCK, total);
  /** Nothing unless they have all come. */
  const linesIn = ({ start, end }: Span) => {
    const lines = blocksOf({ start, end }, 0).flatMap((block) => {
      const offset = block * BLOCK;
      const rows = isFetched(block) ? cache.getQueryData(queryOf(block).queryKey) : undefined;
      const all = rows ? linesOf(rows, offset) : first.slice(offset, offset + BLOCK);
      return all.slice(Math.max(0, start - offset), end - offset);
    });
    return lines.length === end - start ? lines : undefined;
  };
  const inView = linesIn(span);

  // Neighbours are fetched only once the person has stayed for what is in view.
  const wanted = blocksOf(span, inView ? BLOCKS_AHEAD : 0).filter(isFetched);
  const [asked, setAsked] = useState({ blocks: wanted, span, missing: !inView });
  const queries = useQueries({ queries: asked.blocks.map(queryOf) });
  const fetching = queries.some((query) => query.isFetching);
  useEffect(() => {
    if (!fetching && !same(asked.blocks, wanted)) setAsked({ blocks: wanted, span, missing: !inView });
  });

  const last = useRef<Drawn>(undefined);
  const before = last.current ?? { start: 0, end: BLOCK, shift: 0, lines: first.slice(0, BLOCK), base: 0 };
  const drawnAt = (at: Span, lines: Line[] | undefined) => {
    const jumped = at.start >= before.end || at.end <= before.start;
    return lines && { ...at, lines, base: before.base + (jumped ? at.start - before.start : 0) };
  };
  // A drag has always gone further by the time an answer comes, so the place that it passed is shown meanwhile.
  const drawn = drawnAt(span, inView) ?? drawnAt(asked.span, asked.missing ? linesIn(asked.span) : undefined) ?? before;
  useLayoutEffect(() => {
    last.current = drawn;
  });
  const failed = queries.find((query) => query.error);
  return { drawn, complete: !!inView, failure: failed?.error, retry: failed?.refetch };
}

function blocksOf({ start, end }: Pick<Span, "start" | "end">, around: number): number[] {
  const [top, bottom] = [Math.floor(start / BLOCK) - around, Math.floor(Math.max(start, end - 1) / BLOCK) + around];
  return Array.from({ length: bottom - top + 1 }, (_, step) => top + step);
}
