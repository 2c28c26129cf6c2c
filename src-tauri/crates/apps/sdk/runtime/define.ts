// Operations and pages, as an app defines them.
import type * as Sdk from "../whittle";
import { ask } from "./host";
import { fieldsOf } from "./inputs";

type Body = (input: unknown) => unknown;

export interface Definition {
  /** The name it is exported under, known once the app has loaded. */
  name?: string;
  title: string;
  effect?: string;
  path?: string;
  reminds?: boolean;
  inputs: [string, unknown][];
  body: Body;
}

/** By the value that the app holds. */
export const definitions = new Map<unknown, Definition>();

function split(rest: unknown[]): Pick<Definition, "inputs" | "body"> {
  const body = rest.at(-1);
  if (typeof body !== "function") throw new TypeError("The last argument must be a function.");
  return { inputs: rest.length > 1 ? fieldsOf(rest[0] as object) : [], body: body as Body };
}

export function synchronous<T>(result: T): T {
  if (result instanceof Promise) throw new TypeError("Only an external may be async. Remove async and await.");
  return result;
}

/** Runs `work` in the scope that the host has just entered, and has its writes undone if it throws. */
function scoped<R>(work: () => R): R {
  let result: R;
  try {
    result = synchronous(work());
  } catch (error) {
    ask("leave", false);
    throw error;
  }
  ask("leave", true);
  return result;
}

function define(effect: string): Sdk.Define {
  return ((title: string, ...rest: unknown[]) => {
    const definition: Definition = { title, effect, ...split(rest) };
    const name = (): string => {
      if (!definition.name) throw new TypeError(`Export the operation "${title}" from app.tsx.`);
      return definition.name;
    };
    const operation = (given: unknown = {}) => {
      const input = ask("enter", name(), given);
      return effect === "external" ? definition.body(input) : scoped(() => definition.body(input));
    };
    definitions.set(operation, definition);
    return Object.assign(operation, { effect, toJSON: name });
  }) as Sdk.Define;
}

export const read = define("read");
export const write = define("write");
export const external = define("external");

export const transaction: typeof Sdk.transaction = (work) => {
  ask("begin");
  return scoped(work);
};

export const page = ((path: string, title: string, ...rest: unknown[]): Sdk.Page => {
  const handle = { path };
  definitions.set(handle, { path, title, ...split(rest) });
  return handle;
}) as typeof Sdk.page;
