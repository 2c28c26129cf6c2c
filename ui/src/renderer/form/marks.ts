// The Markdown editor's commands. Each one undoes itself when given again.

import { EditorSelection, type EditorState, type TransactionSpec } from "@codemirror/state";

export type Mark = (state: EditorState) => TransactionSpec;

const LINE_MARK = /^(#{1,6} |> |[-*] \[[ x]\] |[-*] |\d+\. )?/;

/** With nothing selected, it takes the word at the caret. */
export const around =
  (mark: string): Mark =>
  (state) =>
    state.changeByRange((range) => {
      const { from, to } = range.empty ? (state.wordAt(range.head) ?? range) : range;
      const size = mark.length;
      const isMarked = state.sliceDoc(from - size, from) === mark && state.sliceDoc(to, to + size) === mark;
      const shift = isMarked ? -size : size;
      return {
        changes: isMarked
          ? [
              { from: from - size, to: from },
              { from: to, to: to + size },
            ]
          : [
              { from, insert: mark },
              { from: to, insert: mark },
            ],
        range: EditorSelection.range(range.anchor + shift, range.head + shift),
      };
    });

/** It takes the place of any other such mark. */
export const before =
  (mark: string): Mark =>
  (state) => {
    const { from, to } = state.selection.main;
    const first = state.doc.lineAt(from).number;
    const lines = Array.from({ length: state.doc.lineAt(to).number - first + 1 }, (_, at) =>
      state.doc.line(first + at),
    );
    const markOf = (text: string) => LINE_MARK.exec(text)?.[0] ?? "";
    const isMarked = lines.every(({ text }) => markOf(text).replace(/\d+/, "1").replace("x", " ") === mark);
    const changes = state.changes(
      lines.map((line, at) => ({
        from: line.from,
        to: line.from + markOf(line.text).length,
        insert: isMarked ? "" : mark.replace("1", `${at + 1}`),
      })),
    );
    return { changes, selection: state.selection.map(changes, 1) };
  };

/** Leaves the caret where the missing half goes. */
export const link: Mark = (state) =>
  state.changeByRange(({ from, to }) => {
    const text = state.sliceDoc(from, to);
    const isAddress = /^https?:\/\/\S+$/.test(text);
    const insert = isAddress ? `[](${text})` : `[${text}](https://)`;
    const caret = isAddress || !text ? from + 1 : from + insert.length - 1;
    return { changes: { from, to, insert }, range: EditorSelection.cursor(caret) };
  });
