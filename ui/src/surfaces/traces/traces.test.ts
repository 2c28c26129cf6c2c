import { expect, test } from "vitest";
import { filterOf, queryOf } from "./filter";
import { ticks } from "./scale";

test("filters survive the address, whatever is searched for", () => {
  const filter = { kind: "ask", app: "plants", problems: true, text: "a&b=c #1 é?" } as const;
  expect(filterOf(queryOf(filter))).toEqual(filter);
  expect(queryOf(filterOf("kind=constructor&other=1"))).toBeUndefined();
});

test("an axis has a few round marks at any length", () => {
  expect(ticks(1)).toEqual([0]);
  expect(ticks(3700)).toEqual([0, 1000, 2000, 3000]);
  expect(ticks(86_400_000)).toHaveLength(4);
});
