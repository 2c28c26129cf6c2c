// A table's headings. Each sorts when pressed, has a menu, and can be dragged wider or to another place.

import { ArrowDown, ArrowUp, ChevronDown, ListFilter } from "lucide-react";
import { memo, type PointerEvent, useRef } from "react";
import type { Column } from "../../api/bindings";
import { isAdrift } from "../../kit/landing";
import { DropMenu } from "../../kit/menus";
import { useMoveColumn } from "../layout/columns";
import { reorderable } from "../layout/reorder";
import { useWidths } from "./arrangement";
import { ColumnMenu } from "./ColumnMenu";
import { useTable } from "./context";
import { CHECKBOXES } from "./cursor";
import type { Frame } from "./GridRow";
import type { Picked } from "./usePicked";
import { isNumber, resized } from "./widths";

type Props = { frame: Frame; cursor: number | undefined; picked: Picked };

export const Headings = memo(function Headings({ frame, cursor, picked }: Props) {
  const { columns, checkboxes, buttons, cursorId } = frame;
  const cell = (at: number) => ({
    id: cursor === at ? cursorId : undefined,
    "aria-colindex": at + (checkboxes ? 2 : 1),
  });
  return (
    <div role="row" className="grid-head" aria-rowindex={1}>
      {checkboxes && (
        <div
          {...cell(CHECKBOXES)}
          role="columnheader"
          className="row-pick"
          onClick={() => picked.setAll(picked.count === 0)}
        >
          <input
            type="checkbox"
            aria-label="Select all rows"
            tabIndex={-1}
            checked={picked.isAll}
            ref={(input) => {
              if (input) input.indeterminate = picked.count > 0 && !picked.isAll;
            }}
            readOnly
          />
        </div>
      )}
      {columns.map((column, at) => (
        <Heading key={column.name} column={column} cell={cell(at)} />
      ))}
      {buttons && (
        <div {...cell(columns.length)} role="columnheader" className="row-actions">
          <span className="unseen">Actions</span>
        </div>
      )}
    </div>
  );
});

/** A press sorts up, a second down, and a third gives the app's own order back. */
function Heading({ column, cell }: { column: Column; cell: object }) {
  const { table, arrangement, change } = useTable();
  const [, setWidths] = useWidths(table);
  const move = useMoveColumn();
  const ref = useRef<HTMLDivElement>(null);
  const next = useRef<(heading: HTMLElement) => void>(undefined);
  const sort = arrangement.sort?.column === column.name ? arrangement.sort : null;

  const onMenuGone = (event: Event) => {
    event.preventDefault();
    if (isAdrift()) ref.current?.closest<HTMLElement>(".grid")?.focus({ preventScroll: true });
    if (ref.current) next.current?.(ref.current);
    next.current = undefined;
  };
  const grabbed = useRef(0);
  const resize = (event: PointerEvent) => {
    const heading = ref.current as HTMLElement;
    const past = event.clientX - heading.getBoundingClientRect().right;
    if (event.type === "pointerdown") {
      event.currentTarget.setPointerCapture(event.pointerId);
      grabbed.current = past;
    } else if (event.currentTarget.hasPointerCapture(event.pointerId))
      setWidths(resized(heading, past - grabbed.current));
  };
  return (
    <div
      {...cell}
      ref={ref}
      role="columnheader"
      data-column={column.name}
      className={isNumber(column) ? "number" : undefined}
      aria-label={column.label}
      aria-sort={sort ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      <button
        type="button"
        className="heading"
        tabIndex={-1}
        onPointerDown={reorderable("[data-column]", "x", move)}
        onClick={() => change({ sort: sort?.descending ? null : { column: column.name, descending: !!sort } })}
      >
        <span className="clip">{column.label}</span>
        {sort && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        {arrangement.filters.some((filter) => filter.column === column.name) && <ListFilter />}
      </button>
      <DropMenu
        align={isNumber(column) ? "start" : "end"}
        onCloseAutoFocus={onMenuGone}
        trigger={
          <button type="button" className="heading-menu" tabIndex={-1} aria-label={`Options for ${column.label}`}>
            <ChevronDown />
          </button>
        }
      >
        <ColumnMenu
          column={column}
          onClosed={(work) => {
            next.current = work;
          }}
        />
      </DropMenu>
      <span
        aria-hidden
        className="column-edge"
        onPointerDown={resize}
        onPointerMove={resize}
        onDoubleClick={() => setWidths({})}
      />
    </div>
  );
}
