// What is being searched for and read, and its spelling in the address.

import { useEffect, useRef, useState } from "react";
import type { CorpusKind, EntryCategory, EntryId, LibrarySearch } from "../../api/bindings";
import { go, goInstead, here } from "../../shell/navigation";
import type { Place } from "../../shell/place";
import { CATEGORIES, KINDS } from "./words";

export type Asked = {
  text: string;
  kind?: CorpusKind;
  /** None means all. */
  corpora: number[];
  category?: EntryCategory;
  tier?: string;
  entry?: EntryId;
  /** Where there is room for only one of them, the entry shows in place of the results. */
  isOpen?: boolean;
};

/** WebKit refuses an address that changes too often. */
const ADDRESS_MS = 400;

function read(query = ""): Asked {
  const values = new URLSearchParams(query);
  const oneOf = <T extends string>(name: string, all: Record<T, string>) =>
    (Object.keys(all) as T[]).find((choice) => choice === values.get(name));
  return {
    text: values.get("q") ?? "",
    kind: oneOf("kind", KINDS),
    corpora: (values.get("in")?.match(/\d{1,9}/g) ?? []).map(Number),
    category: oneOf("category", CATEGORIES),
    tier: values.get("tier") ?? undefined,
    entry: values.get("entry")?.match(/^[\da-f]{14}$/)?.[0],
    isOpen: values.has("entry"),
  };
}

function spelled({ text, corpora, kind, category, tier, entry }: Partial<Asked>) {
  const values = Object.entries({ q: text, kind, in: corpora?.join("-"), category, tier, entry });
  return new URLSearchParams(values.filter((pair): pair is [string, string] => !!pair[1])).toString() || undefined;
}

export const placeOfEntry = (entry: EntryId): Place => ({ at: "find", query: spelled({ entry }) });

export const searchOf = ({ text, kind, corpora, category, tier }: Asked, limit: number): LibrarySearch => ({
  text,
  kind,
  corpora: corpora.length > 0 ? corpora : undefined,
  category,
  tier,
  limit,
  typing: true,
});

/** The screen leads, and the address follows once the person pauses. An address from elsewhere replaces it. */
export function useAsked(query?: string) {
  const [asked, setAsked] = useState(() => read(query));
  const written = useRef(query);
  useEffect(() => {
    if (query !== written.current) setAsked(read(query));
    written.current = query;
  }, [query]);
  useEffect(() => {
    const timer = setTimeout(() => {
      if (here.get().at !== "find" || spelled(asked) === written.current) return;
      written.current = spelled(asked);
      goInstead({ at: "find", query: written.current });
    }, ADDRESS_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  return {
    asked,
    /** Any change but of the entry starts from the best result again. */
    change: (change: Partial<Asked>) =>
      setAsked((before) => ({ ...before, entry: undefined, isOpen: false, ...change })),
    /** Back then returns to the entry that the link was in. */
    follow: (from: EntryId, entry: EntryId) => {
      goInstead({ at: "find", query: spelled({ ...asked, entry: from }) });
      go({ at: "find", query: spelled({ ...asked, entry }) });
    },
  };
}

/** `value`, once it has stood for a moment. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
