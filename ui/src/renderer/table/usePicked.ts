// The rows that the person has ticked. "All" holds only its exceptions, so it costs the same for a million.
// An action takes its inputs from its row, so the rows are read again at each refresh and before each action.

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Arrangement, Failure, Row } from "../../api/bindings";
import { same } from "../same";
import { allRows, BLOCK, hasIds, keyOf, MOST_AT_ONCE, MOST_ROWS, rowsBetween, type Source, tooMany } from "./lines";

/** One request's worth of lines in which rows were ticked, in the order that they had then. */
type Stretch = { arrangement: Arrangement; start: number };

type State = { among: string; all: boolean; rows: Map<string, Row>; stretches: Stretch[] };

export type Picked = ReturnType<typeof usePicked>;

export function usePicked(source: Source) {
  const { target, path, table, arrangement, first } = source;
  const byId = hasIds(first);
  // Once other rows match, a ticked one may be out of sight or gone.
  const among = JSON.stringify([path, arrangement.search, arrangement.filters, first.total]);
  const none: State = { among, all: false, rows: new Map(), stretches: [] };
  const [state, setState] = useState(none);
  if (state.among !== among) setState(none);
  const { all, rows, stretches } = state;

  const { data: found, isFetching } = useQuery({
    // Under `rows`, so that it goes stale with them.
    queryKey: ["rows", { ...target, path, table, stretches, byId }],
    queryFn: () => rowsIn(source, stretches, byId),
    enabled: rows.size > 0,
    gcTime: 0,
  });
  useEffect(() => {
    if (!found || isFetching) return;
    const left = [...rows].filter(([key]) => found.has(key));
    if (left.length === rows.size) return;
    // To lose an exception would tick a row that the person had left out.
    setState((now) => (now.rows !== rows ? now : all ? none : { ...now, rows: new Map(left) }));
  }, [found, isFetching, rows]);

  const count = all ? first.total - rows.size : rows.size;
  const has = (row: Row) => all !== (rows.size > 0 && rows.has(keyOf(row, byId)));
  return {
    count,
    isAll: count > 0 && count === first.total,
    has,
    /** Some of the ticked rows, to tell which actions there are. */
    sample: all ? first.rows : [...rows].map(([key, row]) => found?.get(key) ?? row),
    setAll: (all: boolean) => setState({ ...none, all }),
    /** `changed` are the rows on the lines from `top` to `bottom`. */
    set(changed: Row[], ticked: boolean, top: number, bottom: number) {
      setState((state) => {
        const rows = new Map(state.rows);
        for (const row of changed)
          ticked === state.all ? rows.delete(keyOf(row, byId)) : rows.set(keyOf(row, byId), row);
        const added = around(arrangement, top, bottom).filter((one) => !state.stretches.some((had) => same(had, one)));
        return { ...state, rows, stretches: rows.size > 0 ? [...state.stretches, ...added] : [] };
      });
    },
    async rows(): Promise<Row[]> {
      if ((all ? first.total : count) > MOST_ROWS) throw tooMany();
      const now = await rowsIn(source, stretches, byId);
      const held = [...rows.keys()].flatMap((key) => now.get(key) ?? []);
      if (held.length < rows.size) throw changedMeanwhile();
      return all ? (await allRows(source)).filter(has) : held;
    },
  };
}

export function changedMeanwhile(): Failure {
  return {
    code: "conflict",
    message: "The selected rows have changed, so nothing was done. Check them and try again.",
  };
}

/** With some lines to spare, as a row moves when others pass it. */
function around(arrangement: Arrangement, top: number, bottom: number): Stretch[] {
  const [from, to] = [Math.floor(Math.max(0, top - BLOCK) / MOST_AT_ONCE), Math.floor((bottom + BLOCK) / MOST_AT_ONCE)];
  return Array.from({ length: to - from + 1 }, (_, step) => ({
    arrangement: { ...arrangement, totals: {} },
    start: (from + step) * MOST_AT_ONCE,
  }));
}

/** The rows as they are now, by key. */
async function rowsIn(source: Source, stretches: Stretch[], byId: boolean): Promise<Map<string, Row>> {
  const found = new Map<string, Row>();
  const unclear = new Set<string>();
  for (const { arrangement, start } of stretches) {
    const seen = new Map<string, Row>();
    for (const row of await rowsBetween({ ...source, arrangement }, start, start + MOST_AT_ONCE)) {
      const key = keyOf(row, byId);
      // Two rows of one key whose actions differ: there is no telling which was meant.
      if (!row.edit && !row.delete && seen.has(key) && !same(seen.get(key)?.actions, row.actions)) unclear.add(key);
      seen.set(key, row);
      found.set(key, row);
    }
  }
  for (const key of unclear) found.delete(key);
  return found;
}
