// The rows that a write would add, change and delete.

import { ArrowRight, Minus, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import type { CellChange, RowChange, RowChanges, RowVerb, TableChanges } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";

const SHOWN_AT_FIRST = 4;
const VERBS = { added: [Plus, "Add"], changed: [Pencil, "Change"], deleted: [Minus, "Delete"] } as const;

export function ChangedRows({ changes }: { changes: RowChanges }) {
  if (changes.tables.length === 0) return <p className="soft">It would change no rows.</p>;
  return changes.tables.map((table) => <OfTable key={table.label} table={table} />);
}

function OfTable({ table }: { table: TableChanges }) {
  const [all, setAll] = useState(table.rows.length <= SHOWN_AT_FIRST + 1);
  const rows = all ? table.rows : table.rows.slice(0, SHOWN_AT_FIRST);
  const more = table.added + table.changed + table.deleted - rows.length;
  return (
    <section className="changed-rows" aria-label={`Rows of ${table.label}`}>
      <header className="line wrap">
        <h4 className="grow">{table.label}</h4>
        {table.added > 0 && <span className="soft">Adds {counted(table.added, "row")}</span>}
        {table.changed > 0 && <span className="soft">Changes {counted(table.changed, "row")}</span>}
        {table.deleted > 0 && <Status is="warn">Deletes {counted(table.deleted, "row")}</Status>}
      </header>
      <ul>
        {rows.map((row, at) => (
          <Row key={at} row={row} />
        ))}
      </ul>
      {more > 0 && (
        <footer>
          {all ? (
            <p className="faint">And {counted(more, "more row")}</p>
          ) : (
            <Button look="quiet" onClick={() => setAll(true)}>
              Show {table.rows.length - rows.length} more
            </Button>
          )}
        </footer>
      )}
    </section>
  );
}

function Row({ row }: { row: RowChange }) {
  const [Glyph, word] = VERBS[row.verb];
  return (
    <li>
      <span className="line soft">
        <Glyph />
        {word}
      </span>
      <div className="changed-cells">
        {row.verb === "changed" && <strong>{row.name}</strong>}
        {row.cells.map((cell) => (
          <Cell key={cell.label} cell={cell} verb={row.verb} />
        ))}
      </div>
    </li>
  );
}

function Cell({ cell: { label, before, after }, verb }: { cell: CellChange; verb: RowVerb }) {
  return (
    <span>
      <span className="faint">{label} </span>
      {verb === "changed" ? (
        <>
          {before === null ? <em className="faint">empty</em> : <del>{before}</del>}
          <ArrowRight role="img" aria-label="becomes" />
          {after === null ? <em>empty</em> : <ins>{after}</ins>}
        </>
      ) : (
        (after ?? before)
      )}
    </span>
  );
}
