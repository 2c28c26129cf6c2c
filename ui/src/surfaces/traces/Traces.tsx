// Every run, and what happened in it.

export function Traces(_: { run?: number }) {
  return null;
}
