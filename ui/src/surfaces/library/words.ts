// How the library's names are put to the person.

import { BookOpen, Code, type LucideIcon, NotebookText, Rss, Shapes } from "lucide-react";
import type { Corpus, CorpusKind, EntryCategory } from "../../api/bindings";

export const KINDS: Record<CorpusKind, string> = {
  notes: "Notes",
  patterns: "Patterns",
  research: "Research",
  books: "Books",
  code: "Code",
};

export const ICONS: Record<CorpusKind, LucideIcon> = {
  notes: NotebookText,
  patterns: Shapes,
  research: Rss,
  books: BookOpen,
  code: Code,
};

export const CATEGORIES: Record<EntryCategory, string> = {
  doc: "Docs",
  example: "Examples",
  source: "Source",
  test: "Tests",
};

export const choicesOf = <T extends string>(labels: Record<T, string>) =>
  (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));

export const filesOf = ({ counts }: Corpus) => counts.docs + counts.examples + counts.source + counts.tests;
