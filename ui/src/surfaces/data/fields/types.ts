// The types of field, in the person's words.

import type { Kind, StoredField } from "../../../api/bindings";
import { humanise } from "../../../kit/words";

export type FieldType = Exclude<Kind, "percent"> | "multiline" | "choice" | "reference";

export const TYPES: Record<FieldType, string> = {
  text: "Text",
  multiline: "Long text",
  markdown: "Formatted text",
  choice: "Choice",
  tags: "Tags",
  integer: "Whole number",
  real: "Number",
  money: "Money",
  rating: "Rating",
  boolean: "Checkbox",
  date: "Date",
  datetime: "Date and time",
  time: "Time of day",
  link: "Link",
  image: "Picture",
  file: "File",
  reference: "Row of another table",
};

export function typeOf({ kind, choices, references }: StoredField): string {
  if (references) return `One of ${humanise(references)}`;
  return TYPES[choices.length > 0 ? "choice" : kind === "percent" ? "real" : kind];
}
