// What a form sends.

import type { Action, FormField, Typed } from "../../api/bindings";
import type { TypedFields } from "../submit";

export const asList = (value: Typed): string[] => [value].flat().filter((item) => item.trim() !== "");

/** Whether it is a row's own Edit, whose fields begin as what is stored. */
export const editsRow = ({ label, operation }: Action) => label === "Edit" && operation.endsWith(".update");

/** Each field as edited or as it began. A row's Edit leaves out the untouched, which may have changed meanwhile. */
export function typedOf(action: Action, edits: TypedFields): TypedFields {
  const sent = action.fields.filter(({ name }) => !editsRow(action) || name in edits);
  return Object.fromEntries(sent.map((field) => [field.name, typedValue(field, edits[field.name])]));
}

export function typedValue({ initial, many, kind }: FormField, edited: Typed | undefined): Typed {
  const value = edited ?? initial;
  // An empty checkbox is the person's "no".
  return many ? asList(value) : kind === "boolean" ? value || "false" : value;
}

const MOMENT = /^\d{4}-\d\d-\d\dT/;

/**
 * The inputs that say what a form is about: a row's key, or what the address chose. Typing belongs to these, and
 * outlasts a change in the others, such as `now()` or a count.
 */
export function subjectOf({ operation, input }: Action, path: string) {
  const chosen = [...new URLSearchParams(path.split("?")[1]).values()];
  // The key of a row that is edited may have any name.
  const mayBeKey = (value: string) => operation.endsWith(".update") && !MOMENT.test(value);
  return Object.entries(input).filter(
    ([name, value]) => /(^|_)id$/.test(name) || chosen.includes(`${value}`) || mayBeKey(`${value}`),
  );
}

/** No field has a name with a space in it. */
const offeredKey = (name: string) => `${name} offered`;

/** The edits with one more. Beside a link they keep what the page had put there. */
export function withEdit(edits: TypedFields, { name, kind, initial }: FormField, value: Typed): TypedFields {
  const offered = kind === "link" && { [offeredKey(name)]: [edits[offeredKey(name)] ?? initial].flat() };
  return { ...edits, ...offered, [name]: value };
}

export const offeredOf = ({ fields }: Action, edits: TypedFields): TypedFields =>
  Object.fromEntries(fields.map(({ name }) => [name, edits[offeredKey(name)] ?? []]));

/** An attachment is `HASH/NAME`. */
export const fileName = (value: string) => value.slice(value.indexOf("/") + 1);

/** The host marks a comma that is part of a name with an invisible joiner. */
export const splitTags = (text: string) =>
  text
    .split(/,(?!\u2060)/)
    .map((name) => name.replaceAll("\u2060", "").trim())
    .filter(Boolean);

const NAMES = new Intl.Collator("en", { sensitivity: "base" });

export const isSameName = (one: string, other: string) => NAMES.compare(one.trim(), other.trim()) === 0;
