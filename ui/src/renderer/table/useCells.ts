// The cursor and the selected cells of a grid, and editing the cell that it is on.

import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Action, Column, Failure, Typed } from "../../api/bindings";
import { toastFailure } from "../faults";
import { usePage } from "../page";
import { same } from "../same";
import { useSubmit } from "../submit";
import { isTicked } from "../Value";
import type { Edit, Onward } from "./CellEditor";
import { between, type Cursor, type Size, tabbed, within } from "./cursor";
import { fieldOf } from "./GridRow";
import type { Line } from "./lines";
import { usePlace } from "./usePlace";

export type Sheet = {
  grid: RefObject<HTMLDivElement | null>;
  columns: Column[];
  size: Size;
  cursorId: string;
  /** Changes when the lines are put in another order. */
  order: string;
  /** Only a line that is drawn, so that nothing acts on what the person cannot see. */
  lineAt: (line: number) => Line | undefined;
  keyAt: (line: number) => string | undefined;
  /** Where a row is now, if that is in view or among the first lines. */
  lineOf: (key: string) => number | undefined;
  show: (line: number) => void;
};

export type Cells = ReturnType<typeof useCells>;

export function useCells(sheet: Sheet) {
  const { grid, columns, size, cursorId } = sheet;
  const { target } = usePage();
  const submit = useSubmit(target);
  const { cursor, anchor, key, isNowhere, put, selectAll } = usePlace(sheet);
  const [edit, setEdit] = useState<Edit | null>(null);
  // Moving the cursor draws other lines at once, and a refusal comes later still.
  const latest = useRef(sheet);
  latest.current = sheet;
  /** The column in which a run of Tabs began. Enter returns to it, one line down. */
  const tabbedFrom = useRef<number>(undefined);
  // The editor goes where its row goes. With that out of sight it lies over the heading, and never over another row.
  useLayoutEffect(() => {
    if (!edit) return;
    const heading = `[role=columnheader][aria-colindex="${edit.cell.getAttribute("aria-colindex")}"]`;
    const cell = document.getElementById(cursorId) ?? grid.current?.querySelector<HTMLElement>(heading);
    if (cell && cell !== edit.cell) setEdit({ ...edit, cell });
  });

  /** Without scrolling, which would move the cells under the pointer. */
  const point = (to: Cursor, extend = false) => {
    tabbedFrom.current = undefined;
    put(to, latest.current.keyAt(to.line), extend);
  };
  const moveTo = (to: Cursor, extend = false) => {
    flushSync(() => {
      point(to, extend);
      if (to.line >= 0) latest.current.show(to.line);
    });
    document.getElementById(cursorId)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  /** Scrolls to the cursor, and tells whether its row is still on that line. */
  const reveal = () => {
    if (isNowhere) return false;
    const wasDrawn = !!sheet.lineAt(cursor.line);
    moveTo(cursor, true);
    return wasDrawn || !key || latest.current.keyAt(cursor.line) === key;
  };
  const tab = (from: Cursor, step: number) => {
    if (isNowhere) return true;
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
    if (field.kind !== "boolean") flushSync(() => setEdit({ action, field, cell, refused }));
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
    const [{ action, field }, at] = [edit, cursor];
    cancelEdit();
    if (onward === "next" || onward === "previous") tab(at, onward === "next" ? 1 : -1);
    else if (onward !== "stay" && !isNowhere) {
      const line = Math.max(0, at.line + (onward === "down" ? 1 : -1));
      moveTo(within({ line, column: tabbedFrom.current ?? at.column }, size));
    }
    if (same(typed, field.initial)) return;
    send(action, field.name, typed).catch((failure: Failure) => {
      const line = key ? latest.current.lineOf(key) : undefined;
      const isThere = line !== undefined && same(latest.current.lineAt(line)?.row?.edit?.input, action.input);
      // Going back is for someone who pressed a key and has not begun on anything else.
      const reopens =
        isThere && document.activeElement === grid.current && !(edit.refused && same(edit.refused.typed, typed));
      if (reopens) beginEdit({ ...at, line }, { typed, message: failure.message });
      if (!reopens || failure.outline)
        toastFailure(target.app, { ...failure, message: `${field.label} was not saved. ${failure.message}` });
    });
  };
  return {
    cursor,
    anchor,
    isNowhere,
    range: isNowhere ? undefined : between(anchor, cursor, size),
    reveal,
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
