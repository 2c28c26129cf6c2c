// The filters of Traces, and their spelling in the address.

import type { RunFilter, RunKind } from "../../api/bindings";
import { KINDS } from "./words";

export function filterOf(query = ""): RunFilter {
  const given = new URLSearchParams(query);
  const kind = given.get("kind") ?? "";
  return {
    kind: Object.hasOwn(KINDS, kind) ? (kind as RunKind) : undefined,
    app: given.get("app") || undefined,
    problems: given.has("problems"),
    text: given.get("text") || undefined,
  };
}

export function queryOf({ kind, app, problems, text }: RunFilter): string | undefined {
  const pairs = Object.entries({ kind, app, problems: problems ? "1" : "", text });
  return new URLSearchParams(pairs.filter((pair): pair is [string, string] => !!pair[1])).toString() || undefined;
}
