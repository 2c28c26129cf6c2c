// A table on paper: all its rows, as the person has arranged them.

import { useQuery } from "@tanstack/react-query";
import type { Arrangement, Column, ColumnTotal, Rows, Table } from "../../api/bindings";
import { command } from "../../api/command";
import { figure } from "../../kit/locale";
import { Failed, Loading } from "../../kit/states";
import { usePage } from "../page";
import { useArrangement } from "../table/arrangement";
import { Value } from "../Value";

/** About a hundred sheets. */
const MOST_LINES = 5000;
const WINDOW = 500;

function useAllRows({ id }: Table, arrangement: Arrangement) {
  const { target, path } = usePage();
  const queryFn = async () => {
    const fetch = (offset: number) =>
      command("rows", { ...target, path, table: id, window: { ...arrangement, offset, limit: WINDOW } });
    const all = await fetch(0);
    for (let offset = WINDOW; offset < Math.min(all.lines, MOST_LINES); offset += WINDOW) {
      const { rows, groups } = await fetch(offset);
      all.rows.push(...rows);
      all.groups.push(...groups.filter((group) => group.line >= offset));
    }
    return all;
  };
  return useQuery({ queryKey: ["rows", { ...target, path, table: id, whole: arrangement }], queryFn, gcTime: 0 });
}

export function PaperTable({ table }: { table: Table }) {
  const { arrangement } = useArrangement(table);
  const { data, error, refetch } = useAllRows(table, arrangement);
  const narrowed = [
    ...(arrangement.search ? [`Matching “${arrangement.search}”`] : []),
    ...arrangement.filters.map(({ column }, at) => {
      const label = [...table.columns, ...table.hidden].find(({ name }) => name === column)?.label;
      return `${label} ${data?.filters[at]?.text ?? ""}`;
    }),
  ];
  return (
    <section className="stack">
      {table.title && <h2>{table.title}</h2>}
      {narrowed.length > 0 && <p className="faint">{narrowed.join(" · ")}</p>}
      {error ? (
        <Failed message={error.message} retry={refetch} />
      ) : !data ? (
        <Loading />
      ) : (
        <Lines table={table} all={data} />
      )}
    </section>
  );
}

function Lines({ table: { columns, empty }, all }: { table: Table; all: Rows }) {
  if (all.total === 0) return <p className="faint">{empty}</p>;
  const [headers, rows] = [new Map(all.groups.map((group) => [group.line, group])), all.rows.values()];
  const lines = Array.from({ length: Math.min(all.lines, MOST_LINES) }, (_, line) => {
    const group = headers.get(line);
    if (group) return <Sums key={line} label={group.label} totals={group.totals} columns={columns} />;
    const row = rows.next().value;
    const cell = (column: Column, at: number) => (
      <td key={column.name} data-kind={column.kind}>
        {row && <Value row={row} column={column} text={row.cells[at] ?? ""} />}
      </td>
    );
    return <tr key={line}>{columns.map(cell)}</tr>;
  });
  return (
    <table className="paper-table" data-wide={columns.length > 7 || undefined}>
      {all.lines > MOST_LINES && (
        <caption className="faint">
          The first {figure(all.rows.length)} of {figure(all.total)} rows. Export the table for all of them.
        </caption>
      )}
      <thead>
        <tr>
          {columns.map(({ name, label, kind }) => (
            <th key={name} scope="col" data-kind={kind}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines}
        {Object.keys(all.totals).length > 0 && <Sums label="Total" totals={all.totals} columns={columns} />}
      </tbody>
    </table>
  );
}

type SumsProps = { label: string; totals: Partial<Record<string, ColumnTotal>>; columns: Column[] };

function Sums({ label, totals, columns }: SumsProps) {
  return (
    <tr className="paper-sums">
      {columns.map(({ name, kind }, at) => (
        <td key={name} data-kind={kind}>
          {[at === 0 && label, totals[name]?.text].filter(Boolean).join(": ")}
        </td>
      ))}
    </tr>
  );
}
