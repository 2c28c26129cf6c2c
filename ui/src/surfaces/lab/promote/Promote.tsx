export function Promote(_: { experiment: number; variant: string }) {
  return null;
}
