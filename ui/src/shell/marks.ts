// Which parts of a text a search matched.

const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");

/** The text in pieces, of which every second one is a match. */
export function marks(text: string, search: string): string[] {
  const letters = [...text];
  // Folding can drop a letter or double it, so each folded unit remembers where it came from.
  const origins = letters.flatMap((letter, at) => Array<number>(fold(letter).length).fill(at));
  const folded = letters.map(fold).join("");
  const marked = letters.map(() => false);
  for (const word of fold(search).split(/\s+/).filter(Boolean)) {
    const at = folded.indexOf(word);
    if (at >= 0) marked.fill(true, origins[at], origins[at + word.length]);
  }
  const pieces = [""];
  for (const [at, letter] of letters.entries()) {
    if (marked[at] !== (pieces.length % 2 === 0)) pieces.push("");
    pieces[pieces.length - 1] += letter;
  }
  return pieces;
}
