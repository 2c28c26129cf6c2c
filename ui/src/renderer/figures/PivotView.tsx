// Rows by columns, with totals.

import "./figures.css";
import { Table2 } from "lucide-react";
import type { PivotNode } from "../../api/bindings";
import { Empty } from "../../kit/states";
import { FigureTable } from "./FigureTable";

export function PivotView({ node }: { node: PivotNode }) {
  const { title, header, lines, totals, note } = node;
  return (
    <div className="stack pivot">
      {title && <h2>{title}</h2>}
      <div className="card around-scroller">
        {lines.length === 0 ? (
          <Empty icon={Table2} title={node.empty} />
        ) : (
          <FigureTable
            name={title ?? `${header.at(-1)} by ${header[0]}`}
            header={header}
            lines={lines}
            totals={totals}
            links={node.links}
          />
        )}
      </div>
      {note && <p className="faint">{note}</p>}
    </div>
  );
}
