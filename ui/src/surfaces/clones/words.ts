// Kinds and counts, as the person reads them.

import type { CategoryCounts, CloneKind } from "../../api/bindings";
import { counted } from "../../kit/words";
import { choicesOf } from "../library/words";

export const KINDS: Record<CloneKind, string> = { tool: "Tool", collection: "Collection", library: "Library" };

export const KIND_CHOICES = choicesOf(KINDS);

export function countsInWords(each: CategoryCounts[]): string {
  const sum = (of: keyof CategoryCounts) => each.reduce((total, counts) => total + counts[of], 0);
  const words = [
    counted(sum("docs"), "doc"),
    counted(sum("examples"), "example"),
    counted(sum("source"), "source file"),
  ];
  return (sum("tests") > 0 ? [...words, counted(sum("tests"), "test")] : words).join(", ");
}
