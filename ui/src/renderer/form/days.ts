// Days as `2027-03-15`, and moving about a month's grid of them. UTC keeps the clock's changes out of it.

export const DAY = 86_400_000;

export const dateOf = (day: string) => new Date(`${day}T00:00:00Z`);
const dayOf = (date: Date) => date.toISOString().slice(0, 10);

export const addDays = (day: string, days: number) => dayOf(new Date(dateOf(day).getTime() + days * DAY));

/** A day that the other month lacks becomes its last. */
export function addMonths(day: string, months: number): string {
  const date = dateOf(day);
  const wanted = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(wanted, date.getUTCDate()));
  return dayOf(date);
}

/** `weekStart` is 1 for Monday and 7 for Sunday. */
const startOfWeek = (day: string, weekStart: number) => addDays(day, -((dateOf(day).getUTCDay() - weekStart + 7) % 7));

/** Always six, so that the calendar keeps its height. */
export function weeksAround(day: string, weekStart: number): string[][] {
  const first = startOfWeek(`${day.slice(0, 8)}01`, weekStart);
  return Array.from({ length: 6 }, (_, week) => Array.from({ length: 7 }, (_, at) => addDays(first, week * 7 + at)));
}

export function dayAfterKey(day: string, key: string, shift: boolean, weekStart: number): string | undefined {
  const days = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[key];
  const months = { PageUp: -1, PageDown: 1 }[key];
  const weekday = { Home: 0, End: 6 }[key];
  if (days) return addDays(day, days);
  if (months) return addMonths(day, shift ? months * 12 : months);
  return weekday === undefined ? undefined : addDays(startOfWeek(day, weekStart), weekday);
}
