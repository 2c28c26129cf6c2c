// Where an axis of numbers is marked.

const STEPS = 5;

/** Round numbers that reach just past these on either side. The chart library's own may leave half the axis empty. */
export function numberTicks(numbers: number[], whole: boolean): number[] {
  const least = numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0);
  const most = numbers.reduce((a, b) => Math.max(a, b), least);
  const rough = (most - least || Math.abs(most) || STEPS) / STEPS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10));
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  return Array.from({ length: count + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}
