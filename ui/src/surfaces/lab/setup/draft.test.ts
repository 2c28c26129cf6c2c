import { expect, test } from "vitest";
import type { Check } from "../../../api/bindings";
import { checkDraft, checkOf } from "./draft";

test("a check that is not touched is saved as it was read", () => {
  const checks: Check[] = [
    {
      name: "a",
      kind: "tool_called",
      not: true,
      tool: "add",
      arguments: { n: 7, code: "7", on: true, to: { id: [1] } },
    },
    { name: "b", kind: "json_matches", path: "items[0]", equals: "" },
    { name: "c", kind: "json_matches", equals: false },
    { name: "d", kind: "json_matches", equals: "null" },
    { name: "e", kind: "max_cost", dollars: 0 },
    { name: "f", kind: "text_matches", pattern: " $" },
  ];
  expect(checks.map(checkDraft).map(checkOf)).toEqual(checks);
});

test("a typed value is JSON where it can be, and empty fields are left out", () => {
  const typed = [
    { name: "title", value: "Buy milk" },
    { name: "count", value: "2" },
    { name: "", value: "" },
  ];
  expect(checkOf({ name: " adds ", kind: "no_tool_called", tool: "", arguments: typed })).toStrictEqual({
    name: "adds",
    kind: "no_tool_called",
    arguments: { title: "Buy milk", count: 2 },
  });
});
