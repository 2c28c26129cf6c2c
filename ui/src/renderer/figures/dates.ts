// Dates and durations as figures spell them. A date here is the person's own day, held as if it were UTC.

import { DAY } from "../form/days";

const MOST_TICKS = 7;

export const spelling = (locale: string, options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" }).format;

/** An axis that reaches from one moment to another, with its ticks on whole days, months or years. */
export function dateTicks(from: number, to: number, locale: string) {
  const month = (moment: number) => new Date(moment).getUTCFullYear() * 12 + new Date(moment).getUTCMonth();
  const [days, months] = [(to - from) / DAY, month(to) - month(from)];
  const every = (first: number, last: number, step: number) => {
    const start = Math.ceil(first / step) * step;
    return Array.from({ length: Math.floor((last - start) / step) + 1 }, (_, at) => start + at * step);
  };
  if (months < 4) {
    const domain = [Math.floor(from / DAY), Math.ceil(to / DAY)] as const;
    const ticks = every(...domain, Math.max(1, Math.ceil(days / MOST_TICKS))).map((day) => day * DAY);
    const spell = spelling(locale, { day: "numeric", month: "short" });
    return { ticks, domain: domain.map((day) => day * DAY), tickFormatter: (tick: number) => spell(tick) };
  }
  const step = [1, 2, 3, 6].find((step) => months / step <= MOST_TICKS) ?? 12 * Math.ceil(months / 12 / MOST_TICKS);
  const start = (month: number) => new Date(0).setUTCFullYear(0, month);
  const spell = spelling(locale, step < 12 ? { month: "short", year: "numeric" } : { year: "numeric" });
  const ticks = every(month(from), month(to), step).map(start);
  return { ticks, domain: [start(month(from)), to], tickFormatter: (tick: number) => spell(tick) };
}

/** Such as 4:05 or 1:04:05, and with days apart from two on. */
export function clockFace(seconds: number): string {
  const two = (number: number) => `${number}`.padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const lead = hours >= 48 ? `${Math.floor(hours / 24)} days ${hours % 24}` : hours;
  return `${hours > 0 ? `${lead}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
