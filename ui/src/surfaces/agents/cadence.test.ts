import { expect, test } from "vitest";
import { partsOf, textOf } from "./cadence";

test("a stored cadence comes back from the editor with the same meaning", () => {
  expect(textOf(partsOf("1 hour"))).toEqual({ text: "1 hours" });
  expect(textOf(partsOf("monday,friday 08:00,17:00"))).toEqual({ text: "monday,friday 08:00, 17:00" });
  expect(textOf(partsOf("day 31 18:00"))).toEqual({ text: "day 31 18:00" });
});

test("no day or no time is never taken for a default", () => {
  expect(textOf({ ...partsOf(), days: [] })).toHaveProperty("lacks");
  expect(textOf({ ...partsOf(), times: " " })).toHaveProperty("lacks");
});
