// A corpus's files, to prune, bring back, or give another category or tier.

import "./library.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, FileSearch } from "lucide-react";
import { useState } from "react";
import type { CorpusId, EntryEdit, EntryId, EntryState, LibraryEntry } from "../../api/bindings";
import { ask, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Segments } from "../../kit/Segments";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";
import { useSettled } from "./asked";
import { CATEGORIES, choicesOf } from "./words";

const PAGE = 100;
const STATES: Record<EntryState | "all", string> = {
  all: "All",
  indexed: "Indexed",
  pruned: "Pruned",
  skipped: "Skipped",
};

type Edit = (entries: EntryId[], edit: EntryEdit) => void;

export function Entries({ corpus }: { corpus: CorpusId }) {
  const [view, setView] = useState({ filter: "", state: "all" as keyof typeof STATES, offset: 0 });
  const [ticked, setTicked] = useState<EntryId[]>([]);
  const { offset, state } = view;
  const args = { corpus, offset, filter: useSettled(view.filter, 80), state: state === "all" ? undefined : state };
  const page = useQuery({ ...ask("corpus_entries", args), placeholderData: keepPreviousData });
  const save = useCommand("library_entries_edit", {
    says: (_, { entries, edit: { pruned } }) =>
      `${pruned ? "Pruned" : pruned === false ? "Restored" : "Changed"} ${counted(entries.length, "file")}`,
    done: () => setTicked([]),
  });
  const edit: Edit = (entries, edit) => save.mutate({ entries, edit });
  const shown = page.data?.entries.map(({ id }) => id) ?? [];
  const chosen = shown.filter((id) => ticked.includes(id));
  const total = page.data?.total ?? 0;
  return (
    <div className="stack library-entries">
      <div className="line">
        <input
          className="input grow"
          aria-label="Filter the files"
          placeholder="Filter by path or title"
          value={view.filter}
          onChange={(event) => setView({ state, filter: event.target.value, offset: 0 })}
        />
        <Segments
          of="Files"
          choices={STATES}
          value={state}
          onChange={(state) => setView({ ...view, state, offset: 0 })}
        />
      </div>
      <div className="line library-bulk">
        <input
          type="checkbox"
          aria-label="Select these files"
          checked={chosen.length > 0 && chosen.length === shown.length}
          onChange={(event) => setTicked(event.target.checked ? shown : [])}
        />
        <span className="grow soft digits">
          {chosen.length > 0 ? `${chosen.length} selected` : counted(total, "file")}
        </span>
        {chosen.length > 0 && <Bulk onEdit={(change) => edit(chosen, change)} />}
        {(total > PAGE || offset > 0) && (
          <>
            <span className="faint digits">
              Page {offset / PAGE + 1} of {Math.max(Math.ceil(total / PAGE), offset / PAGE + 1)}
            </span>
            <IconButton
              label="Earlier files"
              icon={ChevronLeft}
              disabled={offset === 0}
              onClick={() => setView({ ...view, offset: offset - PAGE })}
            />
            <IconButton
              label="Later files"
              icon={ChevronRight}
              disabled={offset + PAGE >= total}
              onClick={() => setView({ ...view, offset: offset + PAGE })}
            />
          </>
        )}
      </div>
      <Answered query={page}>
        {({ entries }) => (
          <ul key={offset} className="library-rows">
            {entries.map((entry) => (
              <Row
                key={entry.id}
                entry={entry}
                ticked={chosen.includes(entry.id)}
                onTick={(on) => setTicked(on ? [...chosen, entry.id] : chosen.filter((id) => id !== entry.id))}
                onEdit={(change) => edit([entry.id], change)}
              />
            ))}
            {entries.length === 0 && (
              <li>
                <Empty icon={FileSearch} title="There are no such files." />
              </li>
            )}
          </ul>
        )}
      </Answered>
    </div>
  );
}

function Bulk({ onEdit }: { onEdit: (edit: EntryEdit) => void }) {
  return (
    <>
      <Select
        aria-label="Category of the selected files"
        value=""
        choices={[{ value: "" as const, label: "Move to…" }, ...choicesOf(CATEGORIES)]}
        onChange={(category) => category && onEdit({ category })}
      />
      <Button onClick={() => onEdit({ pruned: true })}>Prune selected</Button>
      <Button onClick={() => onEdit({ pruned: false })}>Restore selected</Button>
    </>
  );
}

type RowProps = {
  entry: LibraryEntry;
  ticked: boolean;
  onTick: (on: boolean) => void;
  onEdit: (edit: EntryEdit) => void;
};

function Row({ entry: { path, state, problem, kind, category, tier }, ticked, onTick, onEdit }: RowProps) {
  const verb = state === "pruned" ? "Restore" : "Prune";
  return (
    <li className="line" data-state={state}>
      <input
        type="checkbox"
        aria-label={`Select ${path}`}
        checked={ticked}
        onChange={(event) => onTick(event.target.checked)}
      />
      <div className="grow">
        <p className="mono clip" title={path}>
          {path}
        </p>
        {problem && <p className="faint">Skipped. {problem}</p>}
      </div>
      {kind === "patterns" ? (
        <input
          key={tier}
          className="input library-tier"
          aria-label={`Tier of ${path}`}
          placeholder="No tier"
          defaultValue={tier ?? ""}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          onBlur={({ target }) => target.value !== (tier ?? "") && onEdit({ tier: target.value })}
        />
      ) : (
        <Select
          aria-label={`Category of ${path}`}
          value={category}
          choices={choicesOf(CATEGORIES)}
          onChange={(category) => onEdit({ category })}
        />
      )}
      <Button look="quiet" aria-label={`${verb} ${path}`} onClick={() => onEdit({ pruned: state !== "pruned" })}>
        {verb}
      </Button>
    </li>
  );
}
