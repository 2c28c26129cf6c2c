// Picks one value or several, from a fixed list or from the rows of another table.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, Plus } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import type { Choice, FormField, NewChoice, Outcome } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Floating, ListNote, Option, SearchList } from "../../kit/Picker";
import { hasWords } from "../../kit/search";
import { useKept } from "../../kit/store";
import { usePage } from "../page";
import type { TypedFields } from "../submit";
import { ActionForm } from "./ActionForm";
import type { InputProps } from "./FieldInput";
import { asList, isSameName } from "./typed";

export function ChoiceInput({ control, field, value, onChange, blank }: InputProps) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  // A picked row's name has to last as long as the unsaved form does.
  const [picked, setPicked] = useKept<Choice[]>(`picked ${usePage().target.app} ${field.references}`, []);
  const listId = useId();
  const values = asList(value);
  const known = [...field.choices, ...field.chosen, ...picked];
  const labelOf = (value: string) => known.find((choice) => choice.value === value)?.label ?? value;

  const pick = (choice: Choice) => {
    setPicked([choice, ...picked.filter((other) => other.value !== choice.value)]);
    const others = values.filter((other) => other !== choice.value);
    onChange(!field.many ? choice.value : others.length < values.length ? others : [...values, choice.value]);
    if (!field.many) setAnchor(null);
  };
  return (
    <>
      <button
        {...control}
        type="button"
        role="combobox"
        className="input line"
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        aria-controls={anchor ? listId : undefined}
        aria-required={field.required}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
        onKeyDown={(event) => event.key === "ArrowDown" && setAnchor(event.currentTarget)}
      >
        <span className="grow line wrap picked">
          {values.length === 0 && <span className="placeholder">{blank ?? "Choose…"}</span>}
          {values.map((value) => (
            <span key={value} className={field.many ? "badge clip" : "clip"}>
              {labelOf(value)}
            </span>
          ))}
        </span>
        <ChevronDown className="placeholder" />
      </button>
      {anchor && (
        <Floating id={listId} anchor={anchor} label={field.label} onClose={() => setAnchor(null)}>
          <ChoiceList
            field={field}
            chosen={values.map((value) => ({ value, label: labelOf(value) }))}
            onPick={pick}
            blank={blank}
          />
        </Floating>
      )}
    </>
  );
}

type ListProps = { field: FormField; chosen: Choice[]; onPick: (choice: Choice) => void; blank?: string };

export function ChoiceList({ field, chosen, onPick, blank }: ListProps) {
  const { target } = usePage();
  const [adding, setAdding] = useState(false);
  const [search, setSearch] = useState("");
  const rows = useQuery({
    ...ask("choices", { ...target, table: field.references ?? "", search }),
    enabled: !!field.references,
    placeholderData: keepPreviousData,
  });
  // A list that has a word for no value is a filter's, which is no place to add rows.
  const addition = useQuery({
    ...ask("new_choice", { ...target, table: field.references ?? "" }),
    enabled: !!field.references && !blank,
    staleTime: 0,
  }).data;
  if (adding && addition) {
    return <NewChoiceForm {...{ addition, onPick }} name={search.trim()} onBack={() => setAdding(false)} />;
  }
  const found = field.references ? (rows.data ?? []) : field.choices.filter(({ label }) => hasWords(label, search));
  const among = (choices: Choice[], value: string) => choices.some((choice) => choice.value === value);
  // The host sends only the first rows, and what is chosen has to be there to be unchosen.
  const listed = search ? found : [...chosen.filter(({ value }) => !among(found, value)), ...found];
  const clearable = !field.required && !field.many && chosen.length > 0 && !search;
  const isNew = !!search.trim() && !rows.isPlaceholderData && !found.some(({ label }) => isSameName(label, search));
  return (
    <SearchList label={`Search ${field.label}`} search={search} onSearch={setSearch} current={chosen[0]?.value}>
      {listed.map((choice) => (
        <Option
          key={choice.value}
          value={choice.value}
          chosen={among(chosen, choice.value)}
          // Until the search is answered, these are the results of an earlier one.
          onPick={() => rows.isPlaceholderData || onPick(choice)}
        >
          {choice.label}
        </Option>
      ))}
      {clearable && (
        <Option value="(none)" onPick={() => onPick({ value: "", label: "" })}>
          <span className="soft">{blank ?? "None"}</span>
        </Option>
      )}
      {addition && !blank && (isNew || (!search && rows.isSuccess)) && (
        <Option value="(new)" onPick={() => setAdding(true)}>
          <span className="line soft">
            <Plus />
            <span className="clip">{isNew ? `Add “${search.trim()}”` : "Add new…"}</span>
          </span>
        </Option>
      )}
      <ListNote>
        {rows.error?.message ??
          (listed.length === 0 &&
            (rows.isFetching ? "Searching…" : search ? "Nothing matches." : "There are none yet."))}
      </ListNote>
    </SearchList>
  );
}

type NewProps = { addition: NewChoice; name: string; onPick: (choice: Choice) => void; onBack: () => void };

/** Adds a row and picks it. Where its name is all that it needs, that is sent at once. */
function NewChoiceForm({ addition, name, onPick, onBack }: NewProps) {
  const box = useRef<HTMLDivElement>(null);
  const [edits, setEdits] = useState<TypedFields>({ [addition.name]: name });
  const isWhole = !!name && addition.action.fields.length === 1;
  useEffect(() => {
    box.current?.querySelector<HTMLElement>(".field [id]")?.focus();
    if (isWhole) box.current?.querySelector("form")?.requestSubmit();
  }, [isWhole]);
  const onDone = (result: Outcome["result"]) => {
    const row = result as Record<string, unknown> | null;
    if (row) onPick({ value: `${row[addition.key]}`, label: `${row[addition.name]}` });
    onBack();
  };
  return (
    // A cell's editor would take Enter and Tab for its own.
    <div ref={box} className="new-choice" role="none" onKeyDown={(event) => event.stopPropagation()}>
      <ActionForm action={addition.action} edits={edits} onEdit={setEdits} onDone={onDone}>
        <Button onClick={onBack}>Back</Button>
      </ActionForm>
    </div>
  );
}
