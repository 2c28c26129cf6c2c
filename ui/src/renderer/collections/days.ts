// Laying entries out on days. A day is its stored spelling, which sorts as text.

import { DAY } from "../form/days";

export const apart = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / DAY;

/** The first day of the month that is `months` away. */
export function shiftMonths(day: string, months: number): string {
  const first = new Date(`${day.slice(0, 7)}-01`);
  first.setUTCMonth(first.getUTCMonth() + months);
  return first.toISOString().slice(0, 10);
}

type Spanning = { first: string; last: string };

/** For each day of a week, its entries. One of several days keeps its line throughout, so some lines are gaps. */
export function lines<E extends Spanning>(week: string[], entries: E[]): (E | undefined)[][] {
  const days = week.map((day) => ({ day, lines: [] as (E | undefined)[] }));
  const longFirst = entries.toSorted(
    (one, other) => Number(one.first === one.last) - Number(other.first === other.last),
  );
  for (const entry of longFirst) {
    const covered = days.filter(({ day }) => entry.first <= day && day <= entry.last);
    let line = 0;
    while (covered.some(({ lines }) => lines[line])) line += 1;
    for (const { lines } of covered) lines[line] = entry;
  }
  return days.map(({ lines }) => [...lines]);
}
