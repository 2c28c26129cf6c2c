// The first rows that an import would add.

import type { Imported } from "../../api/bindings";
import { isNumber } from "./PlanTable";

export function FirstRows({ imported: { columns, rows } }: { imported: Imported }) {
  const shown = [...columns.entries()].filter(([at]) => rows.some((row) => row[at]));
  const look = ({ kind, references }: Imported["columns"][number]) =>
    isNumber(kind) && !references ? "number" : undefined;
  return (
    <section className="stack">
      <h3>The first new rows</h3>
      <div className="sheet-rows">
        <table aria-label="The first new rows">
          <thead>
            <tr>
              {shown.map(([at, column]) => (
                <th key={at} scope="col" className={look(column)}>
                  {column.label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, number) => (
              <tr key={number}>
                {shown.map(([at, column]) => (
                  <td key={at} className={look(column)} title={row[at]}>
                    {row[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
