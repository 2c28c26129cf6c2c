// The lines of a table: a row with its cells and buttons, a group's header, and the totals. The grid takes their
// clicks, so they are cheap to draw.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown, ChevronRight, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { memo } from "react";
import type { Arrangement, Column, FormField, Row, RowGroup, Rows } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { DropMenu } from "../../kit/menus";
import { pageOf } from "../../shell/navigation";
import { address } from "../../shell/place";
import { ActionButton } from "../controls";
import { identify, usePage } from "../page";
import { isTicked, Value } from "../Value";
import { totalWord } from "./ColumnMenu";
import { CHECKBOXES } from "./cursor";
import { isNumber, MOST_ROW_BUTTONS } from "./widths";

/** What every line has in common. `cursorId` is the id that the cursor's cell takes. */
export type Frame = { columns: Column[]; checkboxes: boolean; buttons: boolean; cursorId: string };

/** The field through which a cell is edited, if it can be. */
export function fieldOf(row: Row, column: Column): FormField | undefined {
  return row.edit?.fields.find(({ name }) => name === column.name);
}

/** The column that carries a row's link. */
export const linkedOf = (columns: Column[]) =>
  columns.findIndex(({ kind }) => !["boolean", "file", "image", "link"].includes(kind));

const indexOf = (frame: Frame, at: number) => at + (frame.checkboxes ? 2 : 1);

type Props = {
  frame: Frame;
  line: number;
  row: Row;
  picked: boolean;
  /** The cursor's column, if it is in this row. */
  cursor: number | undefined;
  /** The first and last selected columns, if the selection crosses this row. */
  left: number | undefined;
  right: number | undefined;
};

export const GridRow = memo(function GridRow({ frame, line, row, picked, cursor, left = 0, right = -1 }: Props) {
  const { columns, checkboxes, buttons, cursorId } = frame;
  const { target } = usePage();
  const tabIndex = cursor === undefined ? -1 : 0;
  const linked = row.link ? linkedOf(columns) : -1;
  const cell = (at: number) => ({
    role: "gridcell",
    id: cursor === at ? cursorId : undefined,
    "aria-colindex": indexOf(frame, at),
  });
  return (
    <div
      role="row"
      aria-rowindex={line + 2}
      aria-selected={checkboxes ? picked : undefined}
      data-tone={row.tone ?? undefined}
      className={row.link ? "linked" : undefined}
    >
      {checkboxes && (
        <div {...cell(CHECKBOXES)} className="row-pick">
          <input
            type="checkbox"
            aria-label={`Select ${row.cells[0] || "row"}`}
            tabIndex={-1}
            checked={picked}
            readOnly
          />
        </div>
      )}
      {columns.map((column, at) => {
        const text = row.cells[at] ?? "";
        const editable = !!fieldOf(row, column);
        return (
          <div
            key={column.name}
            {...cell(at)}
            role="gridcell"
            className={isNumber(column) ? "number" : undefined}
            aria-readonly={!editable}
            aria-selected={(left <= at && at <= right) || undefined}
            title={text.length > 16 && column.kind !== "markdown" ? text.slice(0, 400) : undefined}
          >
            {column.kind === "boolean" ? (
              <input
                type="checkbox"
                aria-label={column.label}
                tabIndex={-1}
                checked={isTicked(row, column)}
                disabled={!editable}
                readOnly
              />
            ) : row.link && at === linked ? (
              <a href={address(pageOf(target, row.link))} tabIndex={-1} draggable={false}>
                {text ? <Value row={row} column={column} text={text} /> : <span className="placeholder">Open</span>}
              </a>
            ) : (
              <Value row={row} column={column} text={text} tabIndex={tabIndex} />
            )}
          </div>
        );
      })}
      {buttons && (
        <div {...cell(columns.length)} className="row-actions">
          <RowActions row={row} tabIndex={tabIndex} />
        </div>
      )}
    </div>
  );
});

function RowActions({ row: { actions, edit, delete: remove }, tabIndex }: { row: Row; tabIndex: number }) {
  const { perform } = usePage();
  return (
    <>
      {actions.slice(0, MOST_ROW_BUTTONS).map((action) => (
        <ActionButton key={action.label} action={action} tabIndex={tabIndex} data-command={undefined} />
      ))}
      {actions.length > MOST_ROW_BUTTONS && (
        <DropMenu trigger={<IconButton label="More actions" icon={Ellipsis} tabIndex={tabIndex} />}>
          {actions.slice(MOST_ROW_BUTTONS).map((action) => (
            <Menu.Item
              key={identify(action)}
              className={action.danger ? "danger" : undefined}
              onSelect={() => perform(action)}
            >
              <span className="clip">{action.label}</span>
            </Menu.Item>
          ))}
        </DropMenu>
      )}
      {edit && <IconButton label={edit.label} icon={Pencil} tabIndex={tabIndex} onClick={() => perform(edit)} />}
      {remove && <IconButton label={remove.label} icon={Trash2} tabIndex={tabIndex} onClick={() => perform(remove)} />}
    </>
  );
}

/** How many columns a group's name has to itself: those before the first subtotal, and at least one. */
function namedColumns(columns: Column[], totals: Rows["totals"]): number {
  const first = columns.findIndex(({ name }, at) => at > 0 && totals[name]);
  return first < 0 ? columns.length : first;
}

type GroupProps = { frame: Frame; group: RowGroup; hasCursor: boolean };

export const GroupRow = memo(function GroupRow({ frame, group, hasCursor }: GroupProps) {
  const named = namedColumns(frame.columns, group.totals);
  const span = indexOf(frame, named - 1);
  const own = group.totals[frame.columns[0]?.name ?? ""];
  return (
    <div role="row" className="grid-group" aria-rowindex={group.line + 2}>
      <div
        role="rowheader"
        id={hasCursor ? frame.cursorId : undefined}
        aria-colindex={1}
        aria-colspan={span}
        aria-expanded={!group.collapsed}
        style={{ gridColumn: `span ${span}` }}
      >
        {group.collapsed ? <ChevronRight /> : <ChevronDown />}
        <strong className="clip">{group.label || "Empty"}</strong>
        <span className="faint digits">{figure(group.count)}</span>
        {own && own.value !== group.count && <span className="clip digits">{own.text}</span>}
      </div>
      {frame.columns.slice(named).map((column, step) => (
        <div
          key={column.name}
          role="gridcell"
          aria-colindex={span + step + 1}
          className={isNumber(column) ? "number" : undefined}
        >
          <span className="value">{group.totals[column.name]?.text}</span>
        </div>
      ))}
      {frame.buttons && <div role="gridcell" className="row-actions" />}
    </div>
  );
});

type TotalsProps = { frame: Frame; first: Rows; aggregates: Arrangement["totals"] };

export const TotalsRow = memo(function TotalsRow({ frame, first, aggregates }: TotalsProps) {
  return (
    <div role="row" className="grid-totals" aria-label="Totals" aria-rowindex={first.lines + 2}>
      {frame.checkboxes && <div role="gridcell" />}
      {frame.columns.map((column) => {
        const aggregate = aggregates[column.name];
        return (
          <div key={column.name} role="gridcell" className={isNumber(column) ? "number" : undefined}>
            {aggregate && (
              <>
                <span className="faint clip">{totalWord(column, aggregate)}</span>{" "}
                <strong>{first.totals[column.name]?.text || "—"}</strong>
              </>
            )}
          </div>
        );
      })}
      {frame.buttons && <div role="gridcell" className="row-actions" />}
    </div>
  );
});
