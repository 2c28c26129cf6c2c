// How a tool call is put to the person.

import type { Labelled } from "../../api/bindings";
import { humanise } from "../../kit/words";
import type { Place } from "../../shell/place";

const LONGEST_GIST = 120;

/** `files__read_file` gives "Files · read file". */
export const titleOf = (name: string) => humanise(name.replaceAll("__", " · ")).replace(/\bsql\b/i, "SQL");

const entriesOf = (input: unknown): [string, unknown][] =>
  typeof input === "object" && input ? Object.entries(input) : [["input", input]];

/** Text is shown as it is, so that a query or a letter can be read. */
export const inputsOf = (input: unknown): Labelled[] =>
  entriesOf(input).map(([name, value]) => ({
    label: titleOf(name),
    text: typeof value === "string" ? value : JSON.stringify(value, null, 2),
  }));

type Names = { nameOf: (app: string) => string; describe: (app: string | undefined, operation: string) => string };

/** The plain values of its input, on one line, with an app and its operation in words. */
export function gistOf(input: unknown, { nameOf, describe }: Names): string {
  const named = new Map(entriesOf(input));
  const [app, operation] = [named.get("app"), named.get("operation")];
  if (typeof app === "string") {
    named.set("app", nameOf(app));
    if (typeof operation === "string") named.set("operation", describe(app, operation));
  }
  const values = [...named.values()];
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

/** Where the engineer is at work on what a call handed to it. */
export function handedTo(name: string, input: unknown, result: string | null): Place | null {
  const app = name === "change_app" && new Map(entriesOf(input)).get("app");
  if (typeof app === "string") return { at: "app", app, path: "/" };
  const build = name === "start_build" && Number(/build\W+(\d+)/i.exec(result ?? "")?.[1]);
  return build ? { at: "build", build } : null;
}
