// Free text, with the values already in use on offer. Nothing is taken unless the person picks it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { ask } from "../../api/hooks";
import { Floating } from "../../kit/Picker";
import { usePage } from "../page";
import type { InputProps } from "./FieldInput";

const MOST_OFFERED = 8;

export function SuggestInput({ control, field, value, onChange }: InputProps & { value: string }) {
  const [input, listId] = [useRef<HTMLInputElement>(null), useId()];
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const known = useQuery({
    ...ask("suggestions", { ...usePage().target, from: field.suggests ?? "", search: value }),
    enabled: open,
    staleTime: 0,
    placeholderData: keepPreviousData,
  });
  const labels = [...new Set(known.data?.map(({ label }) => label))];
  const options = labels.filter((label) => label !== value).slice(0, MOST_OFFERED);
  const expanded = open && options.length > 0;

  const show = (shown: boolean) => {
    setOpen(shown);
    setActive(-1);
  };
  const pick = (option: string) => {
    onChange(option);
    show(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    const picked = expanded && options[active];
    if (event.key === "Enter" && picked) pick(picked);
    else if (event.key === "ArrowUp" && expanded) setActive(Math.max(active - 1, -1));
    else if (event.key === "ArrowDown") {
      setOpen(true);
      setActive(Math.min(active + 1, Math.max(options.length - 1, 0)));
    } else {
      if (event.key === "Enter") show(false);
      return;
    }
    event.preventDefault();
  };
  return (
    <>
      <input
        {...control}
        ref={input}
        className="input"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={expanded}
        aria-controls={expanded ? listId : undefined}
        aria-activedescendant={expanded && active >= 0 ? `${listId}-${active}` : undefined}
        autoComplete="off"
        value={value}
        onChange={({ target }) => {
          onChange(target.value);
          show(true);
        }}
        onClick={() => show(true)}
        onKeyDown={onKeyDown}
        onBlur={() => show(false)}
      />
      {expanded && input.current && (
        <Floating
          anchor={input.current}
          label={field.label}
          className="tag-options"
          id={listId}
          role="listbox"
          onClose={() => show(false)}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, at) => (
            <button
              key={option}
              id={`${listId}-${at}`}
              type="button"
              role="option"
              className="line"
              tabIndex={-1}
              aria-selected={at === active}
              onClick={() => pick(option)}
            >
              <span className="clip">{option}</span>
            </button>
          ))}
        </Floating>
      )}
    </>
  );
}
