import { expect, test } from "vitest";
import { numberTicks } from "./ticks";

test("ticks are round and reach just past the numbers", () => {
  expect(numberTicks([-9790, 34300], false)).toEqual([-10000, 0, 10000, 20000, 30000, 40000]);
  expect(numberTicks([81.2, 82.1], false)).toEqual([81.2, 81.4, 81.6, 81.8, 82, 82.2]);
  expect(numberTicks([0, 2], true)).toEqual([0, 1, 2]);
  expect(numberTicks([0], false)).toEqual([0, 1]);
});
