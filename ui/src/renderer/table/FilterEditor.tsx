// The popover that edits a column's filter.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import type { Column, ColumnTest, Distinct, FilterWords } from "../../api/bindings";
import { ask, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select, TextField } from "../../kit/fields";
import { isAdrift } from "../../kit/landing";
import { figure } from "../../kit/locale";
import { Floating, ListNote, Option, SearchList } from "../../kit/Picker";
import { humanise } from "../../kit/words";
import { usePage } from "../page";
import { same } from "../same";
import { useTable } from "./context";
import type { Source } from "./lines";
import { isChronological, isDate, isNumber } from "./widths";

type Way = ColumnTest["type"];

const WAYS: Record<Way, string> = {
  range: "is between",
  contains: "contains",
  one_of: "is any of",
  none_of: "is none of",
  empty: "is empty",
  not_empty: "is not empty",
};

/** The first is the likeliest. */
function waysOf(column: Column): Way[] {
  const listed: Way[] = ["one_of", "none_of"];
  const blank: Way[] = ["empty", "not_empty"];
  if (column.kind === "boolean") return ["one_of"];
  if (isNumber(column) || isChronological(column) || column.kind === "rating") return ["range", ...listed, ...blank];
  const isFew = column.choice || column.kind === "tags" || column.name.endsWith("_id");
  return isFew ? [...listed, "contains", ...blank] : ["contains", ...listed, ...blank];
}

type EditorProps = { column: Column; anchor: HTMLElement; source: Source; onClose: () => void };

export function FilterEditor({ column, anchor, source, onClose }: EditorProps) {
  const { arrangement, change } = useTable();
  const { filters } = arrangement;
  const at = filters.findIndex((filter) => filter.column === column.name);
  const test = filters[at]?.test;
  const ways = waysOf(column);
  const [way, setWay] = useState(test?.type ?? (ways[0] as Way));
  const set = (test: ColumnTest | null) => {
    const own = test ? [{ column: column.name, test }] : [];
    change({ filters: at < 0 ? [...filters, ...own] : filters.toSpliced(at, 1, ...own) });
  };
  const values = test && "values" in test ? test.values : [];
  const choose = (type: Way) => {
    setWay(type);
    if (type === "empty" || type === "not_empty") set({ type });
    else if ((type === "one_of" || type === "none_of") && values.length > 0) set({ type, values });
  };
  const apply = (test: ColumnTest | null) => {
    set(test);
    onClose();
  };
  return (
    <Floating
      anchor={anchor}
      label={`Filter ${column.label}`}
      className="filter-editor"
      onClose={onClose}
      onOpenAutoFocus={(event) => {
        const input = (event.target as Element).querySelector("input");
        if (input) event.preventDefault();
        input?.focus();
      }}
      onCloseAutoFocus={() => {
        if (isAdrift()) (anchor.closest<HTMLElement>(".grid") ?? anchor).focus();
      }}
    >
      <div className="line">
        <strong className="grow clip">{column.label}</strong>
        <Select
          aria-label="Test"
          value={way}
          choices={ways.map((value) => ({ value, label: WAYS[value] }))}
          onChange={choose}
        />
      </div>
      {way === "contains" && <Containing text={test?.type === way ? test.text : ""} onApply={apply} />}
      {way === "range" && (
        <Between column={column} words={test?.type === way ? source.first.filters[at] : undefined} onApply={apply} />
      )}
      {(way === "one_of" || way === "none_of") && (
        <Among
          column={column}
          values={values}
          onChange={(values) => set(values.length > 0 ? { type: way, values } : null)}
        />
      )}
    </Floating>
  );
}

type Applies = { onApply: (test: ColumnTest | null) => void };

function ApplyForm({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  const submit = (event: FormEvent) => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form className="stack" noValidate onSubmit={submit}>
      {children}
      <Button type="submit" look="primary">
        Apply
      </Button>
    </form>
  );
}

function Containing({ text: initial, onApply }: Applies & { text: string }) {
  const [text, setText] = useState(initial);
  return (
    <ApplyForm onSubmit={() => onApply(text.trim() ? { type: "contains", text: text.trim() } : null)}>
      <input className="input" aria-label="Text" value={text} onChange={(event) => setText(event.target.value)} />
    </ApplyForm>
  );
}

function Between({ column, words, onApply }: Applies & { column: Column; words: FilterWords | undefined }) {
  const { target, path } = usePage();
  const { table } = useTable();
  const [ends, setEnds] = useState({ from: words?.from ?? "", to: words?.to ?? "" });
  const read = useCommand("read_range", { showsFailure: true, done: onApply });
  const submit = () => {
    if (`${ends.from}${ends.to}`.trim())
      read.mutate({ ...target, path, table: table.id, column: column.name, ...ends });
    else onApply(null);
  };
  return (
    <ApplyForm onSubmit={submit}>
      <div className="filter-ends">
        {(["from", "to"] as const).map((end) => (
          <TextField
            key={end}
            label={humanise(end)}
            placeholder="Any"
            aria-invalid={read.error?.field === end}
            value={ends[end]}
            onChange={(text) => setEnds({ ...ends, [end]: text })}
          />
        ))}
      </div>
      {read.error ? (
        <p className="field-failure" role="alert">
          {read.error.message}
        </p>
      ) : (
        isDate(column) && <p className="faint">A date, a month such as 2027-03, or a year.</p>
      )}
    </ApplyForm>
  );
}

type Values = Distinct["value"][];

function Among({ column, values, onChange }: { column: Column; values: Values; onChange: (values: Values) => void }) {
  const { target, path } = usePage();
  const { table, arrangement: now } = useTable();
  // Ticking a value changes only this column's filter, which the list does not depend on.
  const [arrangement] = useState(now);
  const [search, setSearch] = useState("");
  const { data, error } = useQuery({
    ...ask("column_values", { ...target, path, table: table.id, arrangement, column: column.name, search }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const more = data?.more ? `${figure(data.more)} more. Search to find them.` : "";
  return (
    <SearchList label="Search values" search={search} onSearch={setSearch}>
      {data?.values.map(({ value, label, count }) => {
        const others = values.filter((other) => !same(other, value));
        const chosen = others.length < values.length;
        return (
          <Option
            key={JSON.stringify(value)}
            value={JSON.stringify(value)}
            chosen={chosen}
            note={figure(count)}
            onPick={() => onChange(chosen ? others : [...values, value])}
          >
            {label || "Empty"}
          </Option>
        );
      })}
      <ListNote>{error?.message ?? (!data ? "Counting…" : data.values.length ? more : "Nothing matches.")}</ListNote>
    </SearchList>
  );
}
