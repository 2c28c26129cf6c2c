import { expect, test } from "vitest";
import { bodyHeight, ROW_HEIGHT, scrollToShow, spanAt } from "./scroll";

const MILLION = { total: 1_000_000, view: 500 };

test("a million rows fit in a height that browsers place exactly", () => {
  expect(bodyHeight(MILLION.total)).toBeLessThan(2 ** 24);
});

test.each([20, 100_000, 1_000_000, 50_000_000])("the last of %i rows ends where the scrolling does", (total) => {
  const { start, end, shift } = spanAt({ total, view: 500 }, bodyHeight(total) - 500);
  expect(end).toBe(total);
  expect((end - start) * ROW_HEIGHT - shift).toBe(500);
});

test.each([0, 1, 333_333, 999_998, 999_999])("row %i of a million can be brought wholly into view", (row) => {
  for (const from of [0, 4_000_000, bodyHeight(MILLION.total) - MILLION.view]) {
    const { start, shift } = spanAt(MILLION, scrollToShow(MILLION, from, row));
    const below = (row - start) * ROW_HEIGHT - shift;
    expect(below).toBeGreaterThanOrEqual(0);
    expect(below + ROW_HEIGHT).toBeLessThanOrEqual(MILLION.view);
  }
});

test("a row that is in view causes no scrolling", () => {
  expect(scrollToShow({ total: 100, view: 500 }, 340, 12)).toBe(340);
});

test("a table that has shrunk beneath the scroll position shows its last rows", () => {
  expect(spanAt({ total: 3, view: 102 }, 9000)).toEqual({ start: 0, end: 3, shift: 0 });
});
