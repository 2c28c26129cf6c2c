// Run N and Stop.

/** `before` settles once what is being typed is saved, so that the estimate is of the text on the screen. */
export function RunActions(_: { experiment: number; before?: () => Promise<unknown> }) {
  return null;
}
