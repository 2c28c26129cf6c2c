// How many runs go at once, how long they are kept, and where they are sent.

export function RunSettings() {
  return null;
}
