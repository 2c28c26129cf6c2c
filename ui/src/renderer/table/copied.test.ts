import { expect, test } from "vitest";
import type { Column, Row } from "../../api/bindings";
import { asTsv, sumOf } from "./copied";

const placed = (...kinds: Column["kind"][]) =>
  kinds.map((kind, at) => ({ at, column: { name: `c${at}`, label: `C${at}`, kind } as Column }));
const row = (...cells: [string | number | null, string][]) =>
  ({
    values: Object.fromEntries(cells.map(([value], at) => [`c${at}`, value])),
    cells: cells.map(([, shown]) => shown),
  }) as Row;

test("text that starts like a formula stays text, and a negative amount stays a number", () => {
  const rows = [row(["=1+1", "=1+1"], [-1250, "-€12.50"]), row([" @home", " @home"], [null, ""])];
  expect(asTsv(rows, placed("text", "money"), "en-GB")).toBe("'=1+1\t-€12.50\n' @home\t");
});

test("a cell with a line break or a quotation mark is quoted", () => {
  const text = 'a "b"\nc';
  expect(asTsv([row([text, text])], placed("text"), "en-GB", true)).toBe('C0\n"a ""b""\nc"');
});

test("a number is copied whole, in the person's spelling", () => {
  expect(asTsv([row([1234.56789, "1.234,57"])], placed("real"), "de-DE")).toBe("1234,56789");
});

test("amounts add up exactly, and not with other numbers", () => {
  const rows = [row([10, ""], [1, ""]), row([20, ""], [2, ""])];
  expect(sumOf(rows, placed("money"), "en-GB", "EUR")).toEqual({ sum: "€0.30", average: "€0.15" });
  expect(sumOf(rows, placed("money", "integer"), "en-GB", "EUR")).toBeUndefined();
});
