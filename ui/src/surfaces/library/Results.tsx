// The list of what was found.

import { Lock } from "lucide-react";
import { type KeyboardEvent, useEffect } from "react";
import type { EntryId, LibraryHit } from "../../api/bindings";
import { ICONS } from "./words";

export const RESULTS_ID = "library-results";
export const hitId = (entry?: EntryId) => `library-hit-${entry}`;

type Props = {
  hits: LibraryHit[];
  selected?: EntryId;
  onSelect: (entry: EntryId) => void;
  onKeyDown: (event: KeyboardEvent) => void;
};

export function Results({ hits, selected, onSelect, onKeyDown }: Props) {
  useEffect(() => {
    document.getElementById(hitId(selected))?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <div
      id={RESULTS_ID}
      role="listbox"
      aria-label="Results"
      aria-activedescendant={hitId(selected)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {hits.map((hit) => (
        <Hit key={hit.id} hit={hit} selected={hit.id === selected} onSelect={() => onSelect(hit.id)} />
      ))}
    </div>
  );
}

function Hit({ hit, selected, onSelect }: { hit: LibraryHit; selected: boolean; onSelect: () => void }) {
  const Icon = ICONS[hit.kind];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
    <div id={hitId(hit.id)} className="hit" role="option" aria-selected={selected} onClick={onSelect}>
      <Icon />
      <div className="line">
        <bdi className={`hit-title clip ${hit.symbol ? "mono" : ""}`}>{hit.symbol ?? hit.title}</bdi>
        {hit.tier && <span className="badge clip">{hit.tier}</span>}
        {hit.classification === "private_sensitive" && <Lock role="img" aria-label="Private" />}
      </div>
      <p className={`hit-snippet soft ${hit.line ? "mono" : ""}`} dir="auto">
        {hit.snippet.map(({ text, marked }, at) => (marked ? <mark key={at}>{text}</mark> : text))}
      </p>
      <p className="faint clip" title={hit.path}>
        {hit.corpusName} · {hit.path}
        {hit.line && `:${hit.line}`}
      </p>
    </div>
  );
}
