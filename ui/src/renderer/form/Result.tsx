// What a form's operation returned, as the host formatted it.

import type { Kind, Returned } from "../../api/bindings";
import { Markdown } from "../Markdown";
import { TagChips, WebLink } from "./shown";

const NUMBERS: Kind[] = ["integer", "real", "money", "percent", "rating"];

function Cell({ text, kind }: { text: string; kind?: Kind }) {
  if (text && kind === "markdown") return <Markdown text={text} />;
  if (text && kind === "link") return <WebLink url={text} />;
  return kind === "tags" ? <TagChips text={text} wrap /> : <span className="value">{text}</span>;
}

export function Result({ returned }: { returned: Returned }) {
  switch (returned.type) {
    case "nothing":
      return <p className="soft">Nothing found.</p>;
    case "value":
      return (
        <div className={NUMBERS.includes(returned.kind) || returned.kind === "date" ? "stat-value digits" : undefined}>
          <Cell {...returned} />
        </div>
      );
    case "record":
      return (
        <dl className="detail">
          {returned.columns.map(({ label, kind }, at) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <Cell text={returned.cells[at] ?? ""} kind={kind} />
              </dd>
            </div>
          ))}
        </dl>
      );
    case "rows": {
      const { columns, rows, total } = returned;
      const align = (kind: Kind) => (NUMBERS.includes(kind) ? "number digits" : undefined);
      return (
        <table>
          {total > rows.length && <caption className="faint">{`The first ${rows.length} of ${total} rows`}</caption>}
          <thead>
            <tr>
              {columns.map(({ label, kind }) => (
                <th key={label} scope="col" className={align(kind)}>
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows.entries()].map(([place, cells]) => (
              <tr key={place}>
                {columns.map(({ label, kind }, at) => (
                  <td key={label} className={align(kind)}>
                    <Cell text={cells[at] ?? ""} kind={kind} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
    }
  }
}
