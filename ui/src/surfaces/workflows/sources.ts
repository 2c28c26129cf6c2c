// Reading and rewriting where a workflow's values come from.

import type { JsonValue, SkipCondition, SkipTest, ValueSource, WorkflowDefinition } from "../../api/bindings";
import { counted } from "../../kit/words";

type Form<K extends string> = Extract<Exclude<ValueSource, unknown[]>, Record<K, unknown>>;

export function is<K extends "parameter" | "step" | "today" | "join" | "fields" | "nothing" | "typed">(
  source: ValueSource | undefined,
  key: K,
): source is Form<K> {
  return typeof source === "object" && !Array.isArray(source) && key in source;
}

/** Its value, if it is the same in every run and was not just typed. */
export function fixedValue(source: ValueSource | undefined): JsonValue | undefined {
  if (typeof source !== "object") return source;
  if (is(source, "nothing")) return null;
  const parts = Array.isArray(source) ? source : is(source, "fields") ? source.fields : undefined;
  const entries = Object.entries(parts ?? {}).map(([key, part]) => [key, fixedValue(part)] as const);
  if (!parts || entries.some(([, value]) => value === undefined)) return undefined;
  return (Array.isArray(parts) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as JsonValue;
}

export function inWords(source: ValueSource): string {
  if (typeof source !== "object") return typeof source === "string" ? `“${source}”` : `${source}`;
  if (Array.isArray(source)) return source.map(inWords).join(", ") || "none";
  if (is(source, "parameter")) return `‹${source.parameter}›`;
  if (is(source, "step")) return `${source.path || "the result"} of ${source.step}`;
  if (is(source, "join")) return source.join.map(inWords).join(" + ");
  if (is(source, "typed")) return inWords(source.typed);
  if (is(source, "fields")) {
    return `(${Object.entries(source.fields)
      .map(([name, part]) => `${name}: ${inWords(part)}`)
      .join(", ")})`;
  }
  if (!is(source, "today")) return "empty";
  const days = counted(Math.abs(source.today), "day");
  return source.today === 0 ? "today" : source.today > 0 ? `in ${days}` : `${days} ago`;
}

export const TESTS: Record<SkipTest, string> = {
  empty: "is empty",
  not_empty: "is not empty",
  equal: "is",
  not_equal: "is not",
  above: "is above",
  below: "is below",
};

export function conditionInWords({ when, is: test, value }: SkipCondition): string {
  return `Skipped if ${inWords(when)} ${TESTS[test]}${value === undefined ? "" : ` ${inWords(value)}`}.`;
}

/** Applies `change` to every source of every step, however deep. */
export function rewritten(definition: WorkflowDefinition, change: (source: ValueSource) => ValueSource) {
  const each = (sources: Record<string, ValueSource>) =>
    Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, deep(source)]));
  const deep = (source: ValueSource): ValueSource => {
    if (Array.isArray(source)) return source.map(deep);
    if (is(source, "join")) return { join: source.join.map(deep) };
    return is(source, "fields") ? { fields: each(source.fields) } : change(source);
  };
  const steps = definition.steps.map(({ input, skip, ...step }) => ({
    ...step,
    input: each(input),
    skip: skip && { ...skip, when: deep(skip.when), value: skip.value === undefined ? undefined : deep(skip.value) },
  }));
  return { ...definition, steps };
}

/** `wanted` as a name that none of `others` has. */
export function freeName(wanted: string, others: { name: string }[]): string {
  const stem = wanted.replaceAll(/[^\p{L}\p{N}]/gu, "_").slice(0, 36);
  let name = stem;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${stem}_${number}`;
  return name;
}
