// One record, with its actions.

import { FileQuestion, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { Column, DetailNode, Row } from "../api/bindings";
import { Empty } from "../kit/states";
import { ActionButton, PageLink } from "./controls";
import { Markdown } from "./Markdown";
import { identify } from "./page";
import { Value } from "./Value";

export function Detail({ detail: { id, title, columns, row, empty } }: { detail: DetailNode }) {
  return (
    <section className="stack" aria-label={title ?? id}>
      {title && <h2>{title}</h2>}
      <div className="card">
        {row ? (
          <>
            <Facts row={row} columns={columns} />
            <RecordActions row={row} />
          </>
        ) : (
          <Empty icon={FileQuestion} title={empty} />
        )}
      </div>
    </section>
  );
}

/** A `headed` record has its name above it already. */
export function Facts({ row, columns, headed }: { row: Row; columns: Column[]; headed?: boolean }) {
  return (
    <dl className="detail">
      {columns.map(
        (column, index) =>
          !(headed && column.lead) && (
            <div key={column.name} data-kind={column.kind}>
              <dt>{column.label}</dt>
              <dd>
                <Shown row={row} column={column} text={row.cells[index] ?? ""} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function RecordActions({ row, children }: { row: Row; children?: ReactNode }) {
  if (row.actions.length === 0 && !row.edit && !row.delete && !children) return null;
  return (
    <div className="line wrap detail-actions">
      {row.edit && <ActionButton action={row.edit} icon={Pencil} />}
      {row.actions.map((action) => (
        <ActionButton key={identify(action)} action={action} />
      ))}
      {children}
      <span className="grow" />
      {row.delete && <ActionButton action={row.delete} />}
    </div>
  );
}

function Shown({ row, column, text }: { row: Row; column: Column; text: string }) {
  if (!text) return <span className="faint">–</span>;
  if (column.kind === "markdown") return <Markdown text={`${row.values[column.name]}`} />;
  if (column.kind === "text" && /^https?:\/\/\S+$/.test(text)) return <PageLink to={text}>{text}</PageLink>;
  return <Value row={row} column={column} text={text} roomy />;
}
