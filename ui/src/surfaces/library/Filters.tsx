// Where to search. A choice is offered only if the library has something to choose between.

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { Corpus, CorpusKind } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { figure } from "../../kit/locale";
import { Floating, Option, SearchList } from "../../kit/Picker";
import { Segments } from "../../kit/Segments";
import { hasWords } from "../../kit/search";
import type { Asked } from "./asked";
import { CATEGORIES, choicesOf, filesOf, KINDS } from "./words";

type Props = { asked: Asked; corpora: Corpus[]; change: (change: Partial<Asked>) => void };

export function Filters({ asked, corpora, change }: Props) {
  const kinds = choicesOf(KINDS).filter(
    ({ value }) => value === asked.kind || corpora.some(({ kind }) => kind === value),
  );
  const ofKind = corpora.filter(({ kind }) => !asked.kind || kind === asked.kind);
  const chosen = ofKind.filter(({ id }) => asked.corpora.length === 0 || asked.corpora.includes(id));
  const allAre = (wanted: CorpusKind) => chosen.every(({ kind }) => kind === wanted);
  const tiers = new Set([...(allAre("patterns") ? chosen.flatMap(({ tiers }) => tiers) : []), asked.tier ?? []].flat());
  return (
    <div className="line wrap find-filters">
      {(kinds.length > 1 || asked.kind) && (
        <Segments<string>
          of="Kind"
          choices={{ all: "All", ...Object.fromEntries(kinds.map(({ value, label }) => [value, label])) }}
          value={asked.kind ?? "all"}
          onChange={(picked) => {
            const kind = kinds.find(({ value }) => value === picked)?.value;
            change({ kind, corpora: [], category: undefined, tier: undefined });
          }}
        />
      )}
      {(ofKind.length > 1 || asked.corpora.length > 0) && (
        <CorpusPicker corpora={ofKind} chosen={asked.corpora} onChange={(ids) => change({ corpora: ids })} />
      )}
      {tiers.size > 0 && (
        <Select
          aria-label="Tier"
          value={asked.tier ?? ""}
          choices={[{ value: "", label: "Any tier" }, ...[...tiers].sort().map((value) => ({ value, label: value }))]}
          onChange={(tier) => change({ tier: tier || undefined })}
        />
      )}
      {(allAre("code") || asked.category) && (
        <Select
          aria-label="Category"
          value={asked.category ?? ""}
          choices={[{ value: "" as const, label: "Any category" }, ...choicesOf(CATEGORIES)]}
          onChange={(category) => change({ category: category || undefined })}
        />
      )}
    </div>
  );
}

type PickerProps = { corpora: Corpus[]; chosen: number[]; onChange: (chosen: number[]) => void };

function CorpusPicker({ corpora, chosen, onChange }: PickerProps) {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const [search, setSearch] = useState("");
  const names = corpora.filter(({ id }) => chosen.includes(id)).map(({ name }) => name);
  const label = names.length > 2 ? `In ${names.length} corpora` : `In ${names.join(" and ") || "every corpus"}`;
  return (
    <>
      <Button look="quiet" aria-haspopup onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}>
        {label} <ChevronDown />
      </Button>
      {anchor && (
        <Floating anchor={anchor} label="Corpora to search" onClose={() => setAnchor(undefined)}>
          <SearchList label="Find a corpus" search={search} onSearch={setSearch}>
            {!search && (
              <Option value="all" chosen={chosen.length === 0} onPick={() => onChange([])}>
                Every corpus
              </Option>
            )}
            {corpora
              .filter(({ name }) => hasWords(name, search))
              .map((corpus) => (
                <Option
                  key={corpus.id}
                  value={`${corpus.id}`}
                  chosen={chosen.includes(corpus.id)}
                  note={figure(filesOf(corpus))}
                  onPick={() =>
                    onChange(
                      chosen.includes(corpus.id) ? chosen.filter((id) => id !== corpus.id) : [...chosen, corpus.id],
                    )
                  }
                >
                  {corpus.name}
                </Option>
              ))}
          </SearchList>
        </Floating>
      )}
    </>
  );
}
