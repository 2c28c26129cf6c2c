import { expect, test } from "vitest";
import type { Cost } from "../../api/bindings";
import { costInWords, dollars, exact } from "./money";

const NONE = { amount: 0, calls: 0, estimated: 0, unpriced: 0, local: 0, cut: 0 };
const said = (cost: Partial<Cost>) =>
  costInWords({ ...NONE, inputTokens: 0, cachedTokens: 0, outputTokens: 0, ...cost });

test("nothing that cost money reads as zero", () => {
  expect([0, 1, 4_240_000, 1_234_567_000_000].map(dollars)).toEqual(["$0.00", "<$0.0001", "$0.0042", "$1,234.57"]);
  expect([3e9, 125e6, 1, null].map(exact)).toEqual(["3.00", "0.125", "0.000000001", ""]);
});

test("a cost says how sure it is", () => {
  expect(said({ calls: 2, unpriced: 1, local: 1 })).toBe("unpriced");
  expect(said({ calls: 1, local: 1 })).toBe("local");
  expect(said({ amount: 42e7, calls: 1 })).toBe("$0.42");
  expect(said({ amount: 42e7, calls: 4, estimated: 1, cut: 1, unpriced: 3 })).toBe(
    "at least $0.42 estimated + 3 unpriced",
  );
});
