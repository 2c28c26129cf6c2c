// One sheet as the table that it would become: each column's name and type, over the first rows.

import type { ColumnPlan, Kind, TablePlan } from "../../api/bindings";
import { Select } from "../../kit/fields";
import { Tick } from "./parts";

const KINDS: { value: Kind; label: string }[] = [
  { value: "text", label: "Text" },
  { value: "markdown", label: "Long text" },
  { value: "link", label: "Link" },
  { value: "integer", label: "Whole number" },
  { value: "real", label: "Number" },
  { value: "percent", label: "Percent" },
  { value: "money", label: "Money" },
  { value: "boolean", label: "Yes or no" },
  { value: "date", label: "Date" },
  { value: "datetime", label: "Date and time" },
  { value: "time", label: "Time of day" },
];

export const isNumber = (kind: Kind) => ["integer", "real", "percent", "money"].includes(kind);

type Props = { table: TablePlan; onChange: (columns: ColumnPlan[]) => void };

/** For amounts that have no sign, beside a column that says Debit or Credit. */
export function Signs({ table: { columns }, onChange }: Props) {
  return columns.map((column, at) => {
    const { header, direction, kind, skip } = column;
    if (!direction || skip || !isNumber(kind)) return null;
    const sign = (signs: boolean) => onChange(columns.with(at, { ...column, direction: { ...direction, signs } }));
    return (
      <Tick key={header} checked={direction.signs} onChange={sign}>
        Make money out negative in “{header}”, going by “{direction.header}”
        <span className="faint">
          {direction.doubt
            ? `Check this first, because ${direction.doubt}.`
            : "Otherwise a total adds money in and money out together."}
        </span>
      </Tick>
    );
  });
}

export function PlanTable({ table, onChange }: Props) {
  const { columns } = table;
  const depth = Math.max(0, ...columns.map(({ examples }) => examples.length));
  return (
    <div className="sheet-rows">
      <table aria-label={`Columns of ${table.label}`}>
        <thead>
          <tr>
            {columns.map((column, at) => {
              const revise = (change: Partial<ColumnPlan>) => onChange(columns.with(at, { ...column, ...change }));
              return (
                <th key={column.header} scope="col" aria-label={column.label}>
                  <div className="plan-column">
                    <input
                      type="checkbox"
                      aria-label={`Keep ${column.header}`}
                      title="Keep this column"
                      checked={!column.skip}
                      onChange={(event) => revise({ skip: !event.target.checked })}
                    />
                    <input
                      className="input"
                      aria-label={`Name of ${column.header}`}
                      disabled={column.skip}
                      value={column.label}
                      onChange={(event) => revise({ label: event.target.value })}
                    />
                    <Select
                      aria-label={`Type of ${column.header}`}
                      disabled={column.skip}
                      value={column.kind}
                      choices={KINDS}
                      onChange={(kind) => revise({ kind })}
                    />
                  </div>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: depth }, (_, row) => (
            <tr key={row}>
              {columns.map(({ header, examples, kind, skip }) => (
                <td
                  key={header}
                  className={skip ? "skipped" : isNumber(kind) ? "number" : undefined}
                  title={examples[row]}
                >
                  {examples[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
