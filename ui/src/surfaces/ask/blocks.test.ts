import { expect, test } from "vitest";
import { blocks } from "./blocks";

test("finished paragraphs stay the same as more is written", () => {
  expect(blocks("One\n\nTwo\n\nThr")).toEqual(["One\n", "Two\n", "Thr"]);
});

test.each([
  "```sql\nselect 1\n\nfrom t\n```",
  "````md\n```\n\ninner\n```\n\nstill code",
  "1. One\n\n2. Two\n\n   more of two",
  "| a | b |\n|---|---|\n| 1 | 2",
])("%j is never cut", (text) => {
  expect(blocks(text)).toEqual([text]);
});

test("what follows a closed fence is a part of its own", () => {
  expect(blocks("```\ncode\n```\n\nAfter")).toEqual(["```\ncode\n```\n", "After"]);
});
