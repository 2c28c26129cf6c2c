// Counting matches through a file's parts.

export const matchesBefore = (counts: number[], part: number) => counts.slice(0, part).reduce((a, b) => a + b, 0);

/** The part that holds the whole file's nth match, and its number there. It goes round at both ends. */
export function matchAt(counts: number[], nth: number) {
  const total = matchesBefore(counts, counts.length);
  let match = ((nth % total) + total) % total;
  for (const [part, count] of counts.entries()) {
    if (match < count) return { part, match };
    match -= count;
  }
  return { part: 0, match: 0 };
}
