// A conversation, in a tab of its own.

export function AskScreen(_: { conversation?: number }) {
  return null;
}
