// Names as chips, with those in use on offer. What is still being typed is the value's last name, so that saving
// at any moment keeps it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { ask } from "../../api/hooks";
import { Floating } from "../../kit/Picker";
import { usePage } from "../page";
import type { InputProps } from "./FieldInput";
import { asList, isSameName } from "./typed";

const MOST_OFFERED = 8;

export function TagsInput({ control, field, value, onChange }: InputProps) {
  const [box, input, listId] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null), useId()];
  const [lastTyped, setTyped] = useState("");
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const all = asList(value);
  // The form may have been emptied since.
  const typed = all.at(-1) === lastTyped ? lastTyped : "";
  const names = typed ? all.slice(0, -1) : all;
  const known = useQuery({
    ...ask("choices", { ...usePage().target, table: field.suggests ?? "", search: typed }),
    enabled: open && !!field.suggests,
    placeholderData: keepPreviousData,
  });
  const has = (list: string[], name: string) => list.some((other) => isSameName(other, name));
  const labels = [...new Set(known.data?.map(({ label }) => label))];
  const offered = labels.filter((label) => !has(names, label)).slice(0, MOST_OFFERED);
  const isNew = !!typed && !has([...labels, ...names], typed);
  const options = isNew ? [...offered, typed] : offered;

  const change = (kept: string[], added: string[], typing: string) => {
    const spelt = added.map((name) => labels.find((label) => label === name || isSameName(label, name)) ?? name.trim());
    const next = [...kept];
    for (const name of spelt) if (name && !has(next, name)) next.push(name);
    setTyped(typing);
    setActive(-1);
    onChange(typing ? [...next, typing] : next);
  };
  const add = (name: string) => {
    change(names, [name], "");
    setOpen(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    const picked = (open && options[active]) || typed;
    if (event.key === "Enter" && picked) add(picked);
    else if (event.key === "Backspace" && !typed && names.length > 0) change(names.slice(0, -1), [], "");
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      setActive(
        event.key === "ArrowUp" ? Math.max(active - 1, -1) : Math.min(active + 1, Math.max(options.length - 1, 0)),
      );
    } else return;
    event.preventDefault();
  };
  const expanded = open && options.length > 0;
  return (
    <div ref={box} className="input tags-input" aria-invalid={control["aria-invalid"]}>
      {names.map((name) => (
        <span key={name} className="badge">
          <span className="clip">{name}</span>
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Remove ${name}`}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() =>
              change(
                names.filter((other) => other !== name),
                [],
                typed,
              )
            }
          >
            <X />
          </button>
        </span>
      ))}
      <input
        {...control}
        ref={input}
        name={field.name}
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={expanded}
        aria-controls={expanded ? listId : undefined}
        aria-activedescendant={expanded && active >= 0 ? `${listId}-${active}` : undefined}
        aria-description={names.join(", ")}
        autoComplete="off"
        size={6}
        placeholder={names.length > 0 ? "" : "Add…"}
        value={typed}
        onChange={({ target }) => {
          const parts = target.value.split(",");
          change(names, parts.slice(0, -1), parts.at(-1)?.trimStart() ?? "");
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onKeyDown={onKeyDown}
        onBlur={() => (typed ? add(typed) : setOpen(false))}
      />
      {expanded && box.current && (
        <Floating
          anchor={box.current}
          label={field.label}
          className="tag-options"
          id={listId}
          role="listbox"
          onClose={() => setOpen(false)}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((name, at) => (
            <button
              key={name}
              id={`${listId}-${at}`}
              type="button"
              role="option"
              className="line"
              tabIndex={-1}
              aria-selected={at === active}
              onClick={() => add(name)}
            >
              {at === offered.length && <Plus />}
              <span className="clip">{at === offered.length ? `Add “${name.trim()}”` : name}</span>
            </button>
          ))}
        </Floating>
      )}
    </div>
  );
}
