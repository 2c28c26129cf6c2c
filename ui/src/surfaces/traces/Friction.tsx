// What slows runs down.

export function Friction() {
  return null;
}
