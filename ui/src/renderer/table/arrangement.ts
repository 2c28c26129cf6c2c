// How the person has searched, filtered, sorted, grouped and totalled each table, and how wide they made its columns.
// Both last through a restart.

import type { Arrangement, Table } from "../../api/bindings";
import { type Store, saved, useStore } from "../../kit/store";
import type { Target } from "../../shell/navigation";
import { usePage } from "../page";

/** Every row's page has tables of its own, so the longest untouched are forgotten. */
const MOST_TABLES = 300;

export type Widths = Record<string, number>;

const arrangements = saved<Record<string, Partial<Arrangement>>>("table arrangements", {});
const widths = saved<Record<string, Widths>>("table widths", {});

const keyOf = ({ app, stage }: Target, path: string, table: string) => `${app} ${stage} ${path.split("?")[0]} ${table}`;

function keep<T>(all: Store<Record<string, T>>, key: string, value: T) {
  const others = Object.entries(all.get()).filter(([other]) => other !== key);
  all.set(Object.fromEntries([...others.slice(1 - MOST_TABLES), [key, value]]));
}

/** Searches a table, and undoes only what could hide a row that is found: its filters and closed groups. */
export function searchTable(target: Target, path: string, table: string, search: string) {
  const key = keyOf(target, path, table);
  const own = arrangements.get()[key];
  const opened = own?.group && { group: { ...own.group, collapsed: false, except: [] } };
  keep(arrangements, key, { ...own, ...opened, search, filters: [] });
}

export function useArrangement(table: Table) {
  const { target, path } = usePage();
  const key = keyOf(target, path, table.id);
  const own = useStore(arrangements)[key];
  return {
    arrangement: fitted({ ...table.arrangement, ...own }, table),
    change: (parts: Partial<Arrangement>) => keep(arrangements, key, { ...arrangements.get()[key], ...parts }),
    reset: () => keep(arrangements, key, {}),
  };
}

export function useWidths(table: Table) {
  const { target, path } = usePage();
  const key = keyOf(target, path, table.id);
  return [useStore(widths)[key], (next: Widths) => keep(widths, key, next)] as const;
}

/** A later release may no longer have a column. The app's own arrangement may name one that does not show. */
function fitted({ search, filters, sort, group, totals }: Arrangement, table: Table): Arrangement {
  const { columns, hidden, arrangement } = table;
  const known = [
    ...[...columns, ...hidden].map(({ name }) => name),
    arrangement.sort?.column,
    arrangement.group?.column,
  ];
  return {
    search,
    filters: filters.filter(({ column }) => known.includes(column)),
    sort: sort && known.includes(sort.column) ? sort : null,
    group: group && known.includes(group.column) ? group : null,
    totals: Object.fromEntries(Object.entries(totals).filter(([column]) => known.includes(column))),
  };
}
