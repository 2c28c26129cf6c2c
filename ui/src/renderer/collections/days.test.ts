import { expect, test } from "vitest";
import { addDays } from "../form/days";
import { lines, shiftMonths } from "./days";

test("an entry of several days keeps its line, and single days fill the gaps", () => {
  const week = [0, 1, 2, 3].map((days) => addDays("2027-02-27", days));
  const trip = { first: "2027-02-20", last: "2027-02-28" };
  const fair = { first: "2027-02-28", last: "2027-03-02" };
  const lunch = { first: "2027-03-01", last: "2027-03-01" };
  expect(lines(week, [lunch, trip, fair])).toEqual([[trip], [trip, fair], [lunch, fair], [undefined, fair]]);
});

test("a month on from the 31st is the next month, not the one after", () => {
  expect(shiftMonths("2027-01-31", 1)).toBe("2027-02-01");
  expect(shiftMonths("2027-01-31", -1)).toBe("2026-12-01");
});
