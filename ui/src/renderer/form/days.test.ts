import { expect, test } from "vitest";
import { dayAfterKey, weeksAround } from "./days";

test("a month's grid begins on the person's first day of the week", () => {
  expect(weeksAround("2027-03-15", 1)[0]?.[0]).toBe("2027-03-01");
  expect(weeksAround("2027-03-15", 7)[0]?.[0]).toBe("2027-02-28");
});

test("paging from a day that the next month lacks lands on its last", () => {
  expect(dayAfterKey("2027-01-31", "PageDown", false, 1)).toBe("2027-02-28");
  expect(dayAfterKey("2028-02-29", "PageUp", true, 1)).toBe("2027-02-28");
  expect(dayAfterKey("2027-03-17", "End", false, 1)).toBe("2027-03-21");
});
