// The marks on a timeline's axis.

/** Round steps, in milliseconds. */
const STEPS = [
  1,
  2,
  5,
  10,
  20,
  50,
  100,
  200,
  500,
  ...[1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800].map((s) => s * 1e3),
];
const HOUR = 3_600_000;
const MOST = 4;

/** From zero, and short of the end so that the last one's words fit. */
export function ticks(length: number): number[] {
  const step = STEPS.find((step) => length / step <= MOST) ?? Math.ceil(length / MOST / HOUR) * HOUR;
  return Array.from({ length: Math.floor((length * 0.88) / step) + 1 }, (_, index) => index * step);
}
