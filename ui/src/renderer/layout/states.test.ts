import { expect, test } from "vitest";
import type { Arrangement, ColumnFilter } from "../../api/bindings";
import { alike } from "./states";

const plain: Arrangement = { search: "", filters: [], sort: null, group: null, totals: {} };
const filters: ColumnFilter[] = [
  { column: "a", test: { type: "empty" } },
  { column: "b", test: { type: "contains", text: "x" } },
];

test("the order in which things were chosen makes no other view", () => {
  const one = { address: "/?a=1&b=2", arrangement: { ...plain, filters, totals: { a: "sum", b: "max" } as const } };
  const arrangement: Arrangement = { ...plain, filters: filters.toReversed(), totals: { b: "max", a: "sum" } };
  expect(alike(one, { address: "/?b=2&a=1", arrangement })).toBe(true);
  expect(alike(one, { address: "/?a=1", arrangement })).toBe(false);
  expect(alike(one, { ...one, arrangement: { ...arrangement, search: "x" } })).toBe(false);
});
