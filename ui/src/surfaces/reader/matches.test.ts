import { expect, test } from "vitest";
import { matchAt } from "./matches";

test("stepping passes over parts with no match, and goes round at both ends", () => {
  const counts = [0, 2, 0, 1];
  expect([0, 1, 2, 3, -1].map((nth) => Object.values(matchAt(counts, nth)))).toEqual([
    [1, 0],
    [1, 1],
    [3, 0],
    [1, 0],
    [3, 0],
  ]);
});
