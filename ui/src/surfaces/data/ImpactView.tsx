// What a change or a restore does to the data, per table and column, with samples.

import "./impact.css";
import { ArrowRight, Table2 } from "lucide-react";
import type { ColumnImpact, Impact, TableImpact } from "../../api/bindings";
import { figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";

/** What a restore adds was there before, so it says that it comes back. */
export function ImpactView({ impact, restoring }: { impact: Impact; restoring?: boolean }) {
  if (impact.tables.length === 0) {
    return (
      <p className="card padded line">
        <Status is="ok">The data is untouched</Status>
      </p>
    );
  }
  return (
    <ul className="card impact">
      {impact.tables.map((table) => (
        <Table key={`${table.before} ${table.after}`} table={table} added={restoring ? "brought back" : "added"} />
      ))}
    </ul>
  );
}

function Table({ table, added }: { table: TableImpact; added: string }) {
  return (
    <li>
      <div className="line wrap">
        <Table2 className="soft" />
        <h3 className="line wrap grow">
          <Name of={table} noun="table" />
          {table.before && <span className="faint digits">{counted(table.rows, "row")} now</span>}
        </h3>
        <Count of={table.rowsAdded} noun="row" were={added} />
        <Count of={table.rowsRekeyed} noun="row" were="given another key" loss />
        <Count of={table.rowsLost} noun="row" were="lost" loss />
      </div>
      {table.lostSamples.length > 0 && (
        <p className="soft">
          {table.lostSamples.map((row) => `“${row}”`).join(", ")}
          <More count={table.rowsLost - table.lostSamples.length} />
        </p>
      )}
      {table.columns.map((column) => (
        <Column key={`${column.before} ${column.after}`} column={column} added={added} />
      ))}
      {table.lostRules.map((rule) => (
        <div key={rule} className="line">
          <p className="grow">{rule}</p>
          <Status is="warn">No longer enforced</Status>
        </div>
      ))}
    </li>
  );
}

function Column({ column, added }: { column: ColumnImpact; added: string }) {
  return (
    <div>
      <div className="line wrap">
        <p className="line wrap grow">
          <Name of={column} noun="column" />
        </p>
        <Count of={column.added} noun="value" were={added} />
        <Count of={column.changed} noun="value" were="overwritten" loss />
        <Count of={column.lost} noun="value" were="lost" loss />
      </div>
      {column.samples.length > 0 && (
        <ul className="samples">
          {column.samples.map(({ row, before, after }, index) => (
            <li key={index}>
              <Sampled text={row} />
              <Sampled text={before} />
              <ArrowRight aria-label="becomes" />
              <Sampled text={after} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Name({ of: { before, after }, noun }: { of: TableImpact | ColumnImpact; noun: string }) {
  const fate = !before ? `New ${noun}` : !after ? "Removed" : before !== after && `Renamed to ${humanise(after)}`;
  return (
    <>
      {humanise(before ?? after ?? "")}
      {fate && <span className="badge">{fate}</span>}
    </>
  );
}

function Count({ of, noun, were, loss }: { of: number; noun: string; were: string; loss?: boolean }) {
  return of > 0 && <Status is={loss ? "warn" : "info"}>{`${counted(of, noun)} ${were}`}</Status>;
}

function More({ count }: { count: number }) {
  return count > 0 && ` and ${figure(count)} more`;
}

function Sampled({ text }: { text: string }) {
  return text ? (
    <span className="clip" title={text}>
      {text}
    </span>
  ) : (
    <i className="faint">blank</i>
  );
}
