// The set-up as a form holds it: numbers and values are text until it is saved.

import type { Check, CheckKind, ExperimentSetup, InputSetup, JsonValue } from "../../../api/bindings";

const TEXTS = ["tool", "pattern", "path", "rubric"] as const;
const NUMBERS = ["dollars", "seconds", "threshold"] as const;
export type TextKey = (typeof TEXTS)[number] | (typeof NUMBERS)[number] | "equals";

export type Argument = { name: string; value: string };
export type CheckDraft = Partial<Record<TextKey, string>> & {
  name: string;
  kind: CheckKind;
  not?: boolean;
  arguments?: Argument[];
};
export type InputDraft = Omit<InputSetup, "checks"> & { checks: CheckDraft[] };
export type Draft = Omit<ExperimentSetup, "repeats" | "inputs" | "checks"> & {
  repeats: string;
  inputs: InputDraft[];
  checks: CheckDraft[];
};

export const newInput = (text: string) => ({ name: null, text, file: null, turns: [], checks: [] });

/** JSON where it reads as that, and otherwise the text itself. TOML has no null. */
function readValue(text: string): JsonValue {
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

const spellValue = (value: JsonValue | undefined) =>
  typeof value === "string" && value !== "" && readValue(value) === value ? value : JSON.stringify(value);

export function checkDraft(check: Check): CheckDraft {
  const draft: CheckDraft = { name: check.name, kind: check.kind, not: check.not };
  for (const key of [...TEXTS, ...NUMBERS]) draft[key] = check[key]?.toString();
  draft.equals = spellValue(check.equals);
  draft.arguments = Object.entries(check.arguments ?? {}).map(([name, value]) => ({ name, value: spellValue(value) }));
  return draft;
}

/** What is left empty is left out. */
export function checkOf(draft: CheckDraft): Check {
  const check: Check = { name: draft.name.trim(), kind: draft.kind };
  if (draft.not) check.not = true;
  for (const key of TEXTS) if (draft[key]) check[key] = draft[key];
  for (const key of NUMBERS) if (draft[key]) check[key] = Number(draft[key]);
  if (draft.equals) check.equals = readValue(draft.equals);
  const given = draft.arguments?.filter(({ name, value }) => name || value) ?? [];
  if (given.length > 0) check.arguments = Object.fromEntries(given.map(({ name, value }) => [name, readValue(value)]));
  return check;
}

export const draftOf = (setup: ExperimentSetup): Draft => ({
  ...setup,
  repeats: `${setup.repeats}`,
  inputs: setup.inputs.map((input) => ({ ...input, checks: input.checks.map(checkDraft) })),
  checks: setup.checks.map(checkDraft),
});

const MOST_U32 = 2 ** 32 - 1;

export const setupOf = (draft: Draft): ExperimentSetup => ({
  ...draft,
  // The host refuses a zero, and says what the range is.
  repeats: /^\d+$/.test(draft.repeats) ? Math.min(Number(draft.repeats), MOST_U32) : 0,
  inputs: draft.inputs.map((input) => ({ ...input, checks: input.checks.map(checkOf) })),
  checks: draft.checks.map(checkOf),
});

/** What each part of the form is given. `failureAt` takes a place such as `checks.1.pattern`. */
export type PartProps = {
  experiment: number;
  draft: Draft;
  revise: (change: Partial<Draft>) => void;
  failureAt: (field: string) => string | undefined;
};
