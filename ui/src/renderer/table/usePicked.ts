// The rows that the person has ticked. "All" holds only its exceptions, so it costs the same for a million.

import { useState } from "react";
import type { Row } from "../../api/bindings";
import { allRows, keyOf, MOST_ROWS, type Source, tooMany } from "./lines";

type State = { among: string; all: boolean; rows: Map<string, Row> };

export type Picked = ReturnType<typeof usePicked>;

export function usePicked(source: Source) {
  const { path, arrangement, first } = source;
  // Once other rows match, a ticked one may be out of sight or gone.
  const among = JSON.stringify([path, arrangement.search, arrangement.filters, first.total]);
  const none: State = { among, all: false, rows: new Map() };
  const [state, setState] = useState(none);
  if (state.among !== among) setState(none);
  const { all, rows } = state;
  const count = all ? first.total - rows.size : rows.size;
  const has = (row: Row) => all !== (rows.size > 0 && rows.has(keyOf(row)));
  return {
    count,
    isAll: count > 0 && count === first.total,
    has,
    /** Some of the ticked rows, to tell which actions there are. */
    sample: all ? first.rows : [...rows.values()],
    setAll: (all: boolean) => setState({ ...none, all }),
    set(changed: Row[], ticked: boolean) {
      setState((state) => {
        const rows = new Map(state.rows);
        for (const row of changed) ticked === state.all ? rows.delete(keyOf(row)) : rows.set(keyOf(row), row);
        return { ...state, rows };
      });
    },
    /** An action takes its inputs from the row, so a ticked row follows its edits. */
    refresh(row: Row) {
      if (rows.size > 0 && rows.has(keyOf(row))) rows.set(keyOf(row), row);
    },
    async rows(): Promise<Row[]> {
      if ((all ? first.total : count) > MOST_ROWS) throw tooMany();
      return all ? (await allRows(source)).filter(has) : [...rows.values()];
    },
  };
}
