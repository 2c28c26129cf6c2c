import { expect, onTestFinished, test } from "vitest";
import { locale, moment } from "./locale";
import { ago, lasting } from "./time";
import { counted, fileSize } from "./words";

test("an age counts midnights, not hours", () => {
  const at = (day: number, hour: number) => new Date(2027, 2, day, hour).getTime();
  expect(ago(at(15, 0), at(15, 23))).toBe("today");
  expect(ago(at(14, 23), at(15, 1))).toBe("yesterday");
  expect(ago(at(1, 12), at(31, 9))).toBe("30 days ago");
});

test("a size takes the unit that it rounds to", () => {
  const sizes = [0, 1, 999, 1000, 45_056, 999_999, 1_250_000_000].map(fileSize);
  expect(sizes).toEqual(["0 bytes", "1 byte", "999 bytes", "1 kB", "45.1 kB", "1 MB", "1.3 GB"]);
});

test("figures and dates follow a change of locale, and the words do not", () => {
  const shown = () => [
    counted(1200, "row"),
    fileSize(45_056),
    lasting(1250),
    moment(new Date(2027, 2, 15, 9).getTime()),
  ];
  expect(shown()).toEqual(["1,200 rows", "45.1 kB", "1.25 s", "15 Mar 2027, 09:00"]);
  onTestFinished(() => locale.set("en-GB"));
  locale.set("de-DE");
  expect(shown()).toEqual(["1.200 rows", "45,1 kB", "1,25 s", "15.03.2027, 09:00"]);
});
