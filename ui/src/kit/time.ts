// Lengths of time, how long ago something was, and a clock for showing time pass.

import { useEffect, useState } from "react";
import { clockTime, dateFormat, numberFormat } from "./locale";
import { counted } from "./words";

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const fractional = numberFormat({ maximumFractionDigits: 2 });

/** To the millisecond, where it is short. */
export function lasting(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, Math.round(milliseconds))} ms`;
  return milliseconds < 60_000 ? `${fractional(milliseconds / 1000)} s` : duration(milliseconds);
}

const midnight = (at: number) => new Date(at).setHours(0, 0, 0, 0);

/** How many midnights lie between. Rounded, since a day with a clock change is not 24 hours long. */
export const daysAgo = (at: number, now = Date.now()) => Math.round((midnight(now) - midnight(at)) / 86_400_000);

export const isThisYear = (at: number) => new Date(at).getFullYear() === new Date().getFullYear();

/** In days, so that it stays true on a screen that is left open. */
export function ago(at: number, now = Date.now()): string {
  const days = daysAgo(at, now);
  return days < 1 ? "today" : days === 1 ? "yesterday" : `${counted(days, "day")} ago`;
}

/** The time for today, and then "yesterday" or "3 days ago". */
export const since = (at: number) => (daysAgo(at) < 1 ? clockTime(at) : ago(at));

const WEEKDAY = { weekday: "short", day: "numeric", month: "short" } as const;
const [thisYear, otherYear] = [dateFormat(WEEKDAY), dateFormat({ ...WEEKDAY, year: "numeric" })];

/** Such as "Fri 8 Jan, 17:00", for what is near. */
export const when = (at: number) => `${(isThisYear(at) ? thisYear : otherYear)(at)}, ${clockTime(at)}`;

/** Renders again every second while `ticking`. */
export function useNow(ticking = true): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => tick((count) => count + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
