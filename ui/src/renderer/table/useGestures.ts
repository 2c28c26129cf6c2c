// What keys and the pointer do in a grid.

import { type KeyboardEvent, type MouseEvent, type PointerEvent, useRef } from "react";
import type { RowGroup } from "../../api/bindings";
import { matches } from "../../kit/shortcuts";
import { toastFailure } from "../faults";
import { useFollow } from "../figures/Leading";
import { usePage } from "../page";
import { same } from "../same";
import { useWidths } from "./arrangement";
import { useTable } from "./context";
import { CHECKBOXES, type Cursor, cursorAt, HEADINGS, isMany, moved } from "./cursor";
import { fieldOf, linkedOf } from "./GridRow";
import type { Source } from "./lines";
import type { Cells, Sheet } from "./useCells";
import { useClipboard, useRows } from "./useClipboard";
import type { Picked } from "./usePicked";
import { resized } from "./widths";

const RESIZE_STEP = 16;

export function useGestures(source: Source, sheet: Sheet, cells: Cells, picked: Picked) {
  const { grid, columns, size, lineAt } = sheet;
  const { cursor, anchor, range, moveTo } = cells;
  const { target, perform } = usePage();
  const { table, arrangement, change } = useTable();
  const [, setWidths] = useWidths(table);
  const follow = useFollow();
  const rowsOn = useRows(source, sheet);
  const clipboard = useClipboard(source, sheet, range, picked);
  /** Tab goes from cell to cell only while the person is at work here. It passes through otherwise, and after Escape. */
  const working = useRef(false);
  const press = useRef<{ at: Cursor; again: boolean }>(undefined);
  const element = () => document.getElementById(sheet.cursorId);

  const fold = ({ key }: RowGroup) => {
    const { group } = arrangement;
    const others = group?.except.filter((other) => !same(other, key)) ?? [];
    if (group) change({ group: { ...group, except: others.length < group.except.length ? others : [...others, key] } });
  };
  /** The rows from one line to another take the opposite of what the second has. */
  const tick = (from: number, to: number) => {
    const row = lineAt(to)?.row;
    if (!row || !size.checkboxes) return;
    const [top, bottom] = [Math.max(0, Math.min(from, to)), Math.max(from, to)];
    rowsOn(top, bottom).then(
      (rows) => picked.set(rows, !picked.has(row), top, bottom),
      (failure) => toastFailure(target.app, failure),
    );
  };

  const onHeadingKey = ({ key, shiftKey }: KeyboardEvent) => {
    const heading = element();
    if (shiftKey && heading?.dataset.column && (key === "ArrowLeft" || key === "ArrowRight"))
      setWidths(resized(heading, key === "ArrowLeft" ? -RESIZE_STEP : RESIZE_STEP));
    else if (key !== "Enter" && key !== " ") return false;
    else if (cursor.column === CHECKBOXES) picked.setAll(picked.count === 0);
    // The menu opens for a key or a pointer, and not for a click.
    else
      heading
        ?.querySelector(".heading-menu")
        ?.dispatchEvent(new window.KeyboardEvent("keydown", { key, bubbles: true }));
    return true;
  };
  const onLineKey = ({ key, shiftKey }: KeyboardEvent) => {
    if (!cells.reveal()) return;
    const { row, group } = lineAt(cursor.line) ?? {};
    const column = columns[cursor.column];
    if (key === "Delete" || key === "Backspace") {
      if (picked.count > 0) grid.current?.closest(".table")?.querySelector<HTMLElement>("[data-deletes]")?.click();
      else if (range) void clipboard.clear();
      else if (row?.delete) perform(row.delete);
    } else if (group) fold(group);
    else if (key === " " && (shiftKey || column?.kind !== "boolean")) tick(anchor.line, cursor.line);
    else if (cursor.column === CHECKBOXES) tick(anchor.line, cursor.line);
    else if (!column) element()?.querySelector("button")?.focus();
    else if (key === "Enter" && row?.link && cursor.column === linkedOf(columns)) follow(row.link);
    else if (!cells.beginEdit(cursor) && key === "Enter") {
      const button = element()?.querySelector("button");
      if (button) button.click();
      else follow(row?.link);
    }
  };
  /** Whether the key was used. */
  const onKey = (event: KeyboardEvent): boolean => {
    const { key, shiftKey } = event;
    const mod = event.ctrlKey || event.metaKey;
    if (cursor.line === HEADINGS && !mod && onHeadingKey(event)) return true;
    const to = moved(cursor, key, mod, size);
    if (to) moveTo(to, shiftKey);
    else if (matches("mod+c", event)) clipboard.copy();
    else if (matches("mod+a", event) && size.checkboxes) picked.setAll(true);
    else if (matches("mod+a", event)) cells.selectAll();
    else if (mod) return false;
    else if (key === "Tab") return working.current && cells.tab(cursor, shiftKey ? -1 : 1);
    else if (["Enter", "F2", " ", "Delete", "Backspace"].includes(key) && cursor.line !== HEADINGS) onLineKey(event);
    else return false;
    return true;
  };
  /** A character opens the editor, whose input then receives it. A digit is a whole rating. */
  const typeOver = (event: KeyboardEvent) => {
    const [row, column] = [lineAt(cursor.line)?.row, columns[cursor.column]];
    const field = row && column && fieldOf(row, column);
    if (!row?.edit || !field || field.kind === "boolean") return;
    event.stopPropagation();
    if (cells.isNowhere) return;
    if (field.kind === "rating" && /\d/.test(event.key)) void cells.set(row.edit, field.name, event.key);
    else cells.beginEdit(cursor);
  };

  return {
    onKeyDown(event: KeyboardEvent) {
      const { key, target: from } = event;
      if (key === "Escape" && grid.current?.contains(from as Node)) {
        // A dialog around the table closes only once there is nothing left to let go of.
        if (from !== grid.current || isMany(range) || picked.count > 0) event.preventDefault();
        if (from !== grid.current) grid.current.focus({ preventScroll: true });
        else if (isMany(range)) moveTo(cursor);
        else picked.setAll(false);
        working.current = false;
      }
      if (from !== grid.current || (event.altKey && key.length > 1)) return;
      // AltGr, which some characters need, reads as Ctrl and Alt.
      const types =
        (key.length === 1 || key === "Dead") && key !== " " && !event.metaKey && (!event.ctrlKey || event.altKey);
      if (types) typeOver(event);
      else if (onKey(event)) event.preventDefault();
      else return;
      working.current = true;
    },
    onBlur({ relatedTarget }: { relatedTarget: Element | null }) {
      if (relatedTarget && !relatedTarget.closest(".grid, .floating")) working.current = false;
    },
    onPointerDown(event: PointerEvent) {
      const at = cursorAt(event.target, size);
      const isControl = (event.target as Element).closest("a, button");
      press.current = undefined;
      if (!at || isControl || event.button !== 0) return;
      const again = document.activeElement === grid.current && same(at, cursor) && !!range && !isMany(range);
      press.current = { at, again };
      working.current = true;
      if (at.column === CHECKBOXES && lineAt(at.line)?.row) tick(event.shiftKey ? cursor.line : at.line, at.line);
      cells.point(at, event.shiftKey && at.column !== CHECKBOXES);
    },
    onPointerOver(event: PointerEvent) {
      const at = event.buttons === 1 && press.current && press.current.at.column >= 0 && cursorAt(event.target, size);
      if (at && !same(at, cursor)) cells.point(at, true);
    },
    onClick(event: MouseEvent) {
      const [at, pressed] = [cursorAt(event.target, size), press.current];
      if (!at || !pressed || !same(at, pressed.at) || event.shiftKey) return;
      const { row, group } = lineAt(at.line) ?? {};
      const column = columns[at.column];
      if (group) fold(group);
      if (!row || !column) return;
      if (!fieldOf(row, column)) follow(row.link);
      else if (column.kind === "boolean" ? event.target instanceof HTMLInputElement : pressed.again)
        cells.beginEdit(at);
    },
  };
}
