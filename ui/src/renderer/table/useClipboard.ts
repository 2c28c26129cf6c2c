// Copying, pasting and clearing the selected cells.

import { useEffect, useRef } from "react";
import type { Failure } from "../../api/bindings";
import { asFailure } from "../../api/command";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { toastFailure } from "../faults";
import { usePage } from "../page";
import { asTsv } from "./copied";
import type { Range } from "./cursor";
import { MOST_ROWS, rowsBetween, type Source, tooMany } from "./lines";
import type { Sheet } from "./useCells";
import { useEdits } from "./useEdits";
import type { Picked } from "./usePicked";

/** The browser aims a paste at the text selection, not at the focus, so the document listens. */
export function usePaste(isMine: () => boolean, onPaste: (text: string) => void) {
  useEffect(() => {
    const listener = (event: ClipboardEvent) => {
      const text = event.clipboardData?.getData("text/plain");
      if (!text || event.defaultPrevented || !isMine()) return;
      event.preventDefault();
      onPaste(text);
    };
    document.addEventListener("paste", listener);
    return () => document.removeEventListener("paste", listener);
  });
}

export function useRows(source: Source, { lineAt }: Sheet) {
  /** The rows on some lines, from the screen if they are all there. */
  return async (top: number, bottom: number) => {
    if (bottom - top >= MOST_ROWS) throw tooMany();
    if (!lineAt(top) || !lineAt(bottom)) return rowsBetween(source, top, bottom + 1);
    return Array.from({ length: bottom - top + 1 }, (_, step) => lineAt(top + step)?.row ?? []).flat();
  };
}

export function useClipboard(source: Source, sheet: Sheet, range: Range | undefined, picked: Picked) {
  const { target, locale } = usePage();
  const { paste } = useEdits();
  const rowsOn = useRows(source, sheet);
  const report = (failure: Failure) => toastFailure(target.app, asFailure(failure));
  const writing = useRef(false);

  const write = async (text: string) => {
    if (!range || writing.current) return;
    writing.current = true;
    try {
      const { top, bottom, left, right } = range;
      const rows = await rowsOn(top, bottom);
      if (!rows[0]) return toast("info", "Select a cell of a row first.");
      const selected = { line: top, column: left, rows: rows.length, columns: right - left + 1 };
      await paste(text, { ...selected, arrangement: source.arrangement, seen: rows[0].values });
    } finally {
      writing.current = false;
    }
  };
  usePaste(
    () => document.activeElement === sheet.grid.current,
    (text) => write(text).catch(report),
  );

  const copied = async () => {
    const all = sheet.columns.map((column, at) => ({ column, at }));
    const whole = picked.count > 0 || !range;
    const rows = await (whole ? picked.rows() : rowsOn(range.top, range.bottom));
    const columns = whole ? all : all.slice(range.left, range.right + 1);
    const news = whole ? counted(rows.length, "row") : counted(rows.length * columns.length, "cell");
    return { news, blob: new Blob([asTsv(rows, columns, locale, whole)], { type: "text/plain" }) };
  };
  return {
    clear: () => write("").catch(report),
    copy() {
      if (!range && picked.count === 0) return;
      // The clipboard is claimed during the key press, and filled once the rows have come.
      const made = copied();
      const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": made.then(({ blob }) => blob) })]);
      Promise.all([made, written]).then(([{ news }]) => toast("ok", `Copied ${news}`), report);
    },
  };
}
