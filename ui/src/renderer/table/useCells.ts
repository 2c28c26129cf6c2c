// The cursor and the selected cells of a grid, and editing the cell that it is on.

import { type RefObject, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Action, Column, Failure, Typed } from "../../api/bindings";
import { toastFailure } from "../faults";
import { usePage } from "../page";
import { useSubmit } from "../submit";
import { isTicked } from "../Value";
import { same } from "./arrangement";
import type { Edit, Onward } from "./CellEditor";
import { between, type Cursor, type Size, tabbed, within } from "./cursor";
import { fieldOf } from "./GridRow";
import type { Line } from "./lines";

const START: Cursor = { line: 0, column: 0 };

export type Sheet = {
  grid: RefObject<HTMLDivElement | null>;
  columns: Column[];
  size: Size;
  cursorId: string;
  /** Changes when the lines are put in another order. */
  order: string;
  /** Only a line that is drawn, so that nothing acts on what the person cannot see. */
  lineAt: (line: number) => Line | undefined;
  show: (line: number) => void;
};

export type Cells = ReturnType<typeof useCells>;

export function useCells(sheet: Sheet) {
  const { grid, columns, size, cursorId, order } = sheet;
  const { target } = usePage();
  const submit = useSubmit(target);
  const [placed, place] = useState({ order, cursor: START, anchor: START });
  if (placed.order !== order) {
    const top = { ...placed.cursor, line: Math.min(0, placed.cursor.line) };
    place({ order, cursor: top, anchor: top });
  }
  const [cursor, anchor] = [within(placed.cursor, size), within(placed.anchor, size)];
  const [edit, setEdit] = useState<Edit | null>(null);
  // Moving the cursor draws other lines at once, and a refusal comes later still.
  const latest = useRef(sheet);
  latest.current = sheet;
  /** The column in which a run of Tabs began. Enter returns to it, one line down. */
  const tabbedFrom = useRef<number>(undefined);

  /** Without scrolling, which would move the cells under the pointer. */
  const point = (to: Cursor, extend = false) => {
    tabbedFrom.current = undefined;
    place((placed) => ({ ...placed, cursor: to, anchor: extend ? placed.anchor : to }));
  };
  const selectAll = () => place({ order, cursor: START, anchor: { line: size.lines - 1, column: size.columns - 1 } });
  const moveTo = (to: Cursor, extend = false) => {
    flushSync(() => {
      point(to, extend);
      if (to.line >= 0) latest.current.show(to.line);
    });
    document.getElementById(cursorId)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const tab = (from: Cursor, step: number) => {
    const [to, began] = [tabbed(from, step, size), tabbedFrom.current ?? from.column];
    if (to) moveTo(to);
    if (to?.line === from.line) tabbedFrom.current = began;
    return !!to;
  };
  const send = (action: Action, name: string, typed: Typed) => submit.mutateAsync({ action, typed: { [name]: typed } });

  /** Saves a value that needs no editor. */
  const set = (action: Action, name: string, typed: Typed) =>
    send(action, name, typed).catch((failure) => toastFailure(target.app, failure));

  /** Whether the cell can be edited. A checkbox is ticked at once. The editor has the focus when this returns. */
  const beginEdit = (at: Cursor, refused?: Edit["refused"]) => {
    const began = tabbedFrom.current;
    moveTo(at);
    tabbedFrom.current = began;
    const [row, column, cell] = [
      latest.current.lineAt(at.line)?.row,
      columns[at.column],
      document.getElementById(cursorId),
    ];
    const [action, field] = [row?.edit, row && column && fieldOf(row, column)];
    if (!row || !column || !cell || !action || !field) return false;
    if (field.kind !== "boolean") flushSync(() => setEdit({ at, action, field, cell, refused }));
    else void set(action, field.name, `${!isTicked(row, column)}`);
    return true;
  };
  const cancelEdit = () => {
    flushSync(() => setEdit(null));
    grid.current?.focus({ preventScroll: true });
  };
  /** It moves on without waiting for the host, so that the next keys reach the next cell. */
  const saveEdit = (typed: Typed, onward: Onward) => {
    if (!edit) return;
    const { at, action, field } = edit;
    cancelEdit();
    if (onward === "next" || onward === "previous") tab(at, onward === "next" ? 1 : -1);
    else if (onward !== "stay") {
      const line = Math.max(0, at.line + (onward === "down" ? 1 : -1));
      moveTo(within({ line, column: tabbedFrom.current ?? at.column }, size));
    }
    if (same(typed, field.initial)) return;
    send(action, field.name, typed).catch((failure: Failure) => {
      const isThere = same(latest.current.lineAt(at.line)?.row?.edit?.input, action.input);
      // Going back is for someone who pressed a key and has not begun on anything else.
      const reopens =
        isThere && document.activeElement === grid.current && !(edit.refused && same(edit.refused.typed, typed));
      if (reopens) beginEdit(at, { typed, message: failure.message });
      if (!reopens || failure.outline)
        toastFailure(target.app, { ...failure, message: `${field.label} was not saved. ${failure.message}` });
    });
  };
  return {
    cursor,
    anchor,
    range: between(anchor, cursor, size),
    point,
    selectAll,
    moveTo,
    tab,
    edit,
    set,
    beginEdit,
    saveEdit,
    cancelEdit,
  };
}
