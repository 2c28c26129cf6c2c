// How a tool call is put to the person.

import { humanise } from "../../kit/words";

const LONGEST_GIST = 120;

/** `files__read_file` gives "Files · read file". */
export const titleOf = (name: string) => humanise(name.replaceAll("__", " · ")).replace(/\bsql\b/i, "SQL");

/** The plain values of its input, on one line. */
export function gistOf(input: unknown): string {
  const values = Object.values(typeof input === "object" && input ? input : {});
  const plain = values.filter((value) => typeof value === "string" || typeof value === "number");
  return plain.join(" · ").slice(0, LONGEST_GIST);
}

/** JSON is indented, and anything else left as it is. */
export function laidOut(result: string): string {
  try {
    // Parsing would round a long number.
    return /\d{16}/.test(result) ? result : JSON.stringify(JSON.parse(result), null, 2);
  } catch {
    return result;
  }
}

export function startedBuild(name: string, result: string | null): number | null {
  return (name === "start_build" && Number(/build\W+(\d+)/i.exec(result ?? "")?.[1])) || null;
}
