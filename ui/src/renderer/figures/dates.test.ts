import { expect, test } from "vitest";
import { clockFace, dateTicks } from "./dates";

const labels = (from: string, to: string) => {
  const { ticks, tickFormatter } = dateTicks(Date.parse(from), Date.parse(to), "en-GB");
  return ticks.map(tickFormatter);
};

test("a date axis has ticks on whole days, months or years", () => {
  expect(labels("2027-03-15", "2027-03-15")).toEqual(["15 Mar"]);
  expect(labels("2026-01-20", "2027-03-15")).toContain("Jan 2027");
  expect(labels("2022-06-01", "2027-03-15")).toEqual(["2023", "2024", "2025", "2026", "2027"]);
});

test("a clock face grows with what it shows", () => {
  expect([5, 245, 3845, 180_000].map(clockFace)).toEqual(["0:05", "4:05", "1:04:05", "2 days 2:00:00"]);
});
