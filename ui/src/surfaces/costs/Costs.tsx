// What models have cost.

export function Costs() {
  return null;
}
