import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { around, before, link, type Mark } from "./marks";

function marked(doc: string, anchor: number, head: number, ...marks: Mark[]) {
  const start = EditorState.create({ doc, selection: { anchor, head } });
  return marks.reduce((state, mark) => state.update(mark(state)).state, start).doc.toString();
}

test("bold takes the word at the caret, and a second time takes it off", () => {
  expect(marked("a fine day", 4, 4, around("**"))).toBe("a **fine** day");
  expect(marked("a fine day", 0, 6, around("**"), around("**"))).toBe("a fine day");
});

test("a list's mark replaces another, and numbers its lines", () => {
  expect(marked("- a\nb", 0, 5, before("1. "))).toBe("1. a\n2. b");
  expect(marked("1. a\n2. b", 0, 9, before("1. "))).toBe("a\nb");
});

test("a selected address becomes the link's target", () => {
  expect(marked("https://example.com", 0, 19, link)).toBe("[](https://example.com)");
});
