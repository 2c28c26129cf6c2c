// Whether two states of a table and its page are the same view.

import type { Arrangement } from "../../api/bindings";

type State = { address: string; arrangement?: Arrangement | null };

/** The order of keys and filters is no part of a view, and nor is which groups are folded. */
function spelling({ address, arrangement }: State): string {
  const query = [...new URLSearchParams(address.split("?")[1])].sort();
  if (!arrangement) return JSON.stringify(query);
  const { search, filters, sort, group, totals } = arrangement;
  const tests = filters.map(({ column, test }) => JSON.stringify([column, Object.entries(test).sort()])).sort();
  const order = [sort?.column, sort?.descending, group?.column, group?.by];
  return JSON.stringify([query, search.trim(), tests, order, Object.entries(totals).sort()]);
}

export const alike = (one: State, other: State) => spelling(one) === spelling(other);
