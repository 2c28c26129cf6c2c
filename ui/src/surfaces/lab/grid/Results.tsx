// An experiment's results: the grid, the open cell and the selected run.

/** `query` is the address's. Its keys `variant`, `model`, `input` and `repeat` are the selection; others are kept. */
export function Results(_: { experiment: number; query?: string }) {
  return null;
}
