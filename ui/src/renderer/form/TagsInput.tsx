// Names as chips, with those in use on offer. What is still being typed is the value's last name, so that saving
// at any moment keeps it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { ask } from "../../api/hooks";
import { usePage } from "../page";
import type { InputProps } from "./FieldInput";
import { MOST_OFFERED, useOptions } from "./options";
import { asList, isSameName } from "./typed";

export function TagsInput({ control, field, value, onChange }: InputProps) {
  const box = useRef<HTMLDivElement>(null);
  const [lastTyped, setTyped] = useState("");
  const [open, setOpen] = useState(false);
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

  const change = (kept: string[], added: string[], typing: string) => {
    const spelt = added.map((name) => labels.find((label) => label === name || isSameName(label, name)) ?? name.trim());
    const next = [...kept];
    for (const name of spelt) if (name && !has(next, name)) next.push(name);
    setTyped(typing);
    onChange(typing ? [...next, typing] : next);
  };
  const add = (name: string) => change(names, [name], "");
  const { combobox, list, show } = useOptions({
    label: field.label,
    anchor: box.current,
    options: isNew ? [...offered, typed] : offered,
    open,
    setOpen,
    onPick: add,
    onKey: (event) => {
      if (event.key === "Enter" && typed) add(typed);
      else if (event.key === "Backspace" && !typed && names.length > 0) change(names.slice(0, -1), [], "");
      else return;
      show(open && event.key !== "Enter");
      event.preventDefault();
    },
    draw: (name) =>
      isNew &&
      name === typed && (
        <>
          <Plus />
          <span className="clip">Add “{name.trim()}”</span>
        </>
      ),
  });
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
        {...combobox}
        name={field.name}
        aria-description={names.join(", ")}
        size={6}
        placeholder={names.length > 0 ? "" : "Add…"}
        value={typed}
        onChange={({ target }) => {
          const parts = target.value.split(",");
          change(names, parts.slice(0, -1), parts.at(-1)?.trimStart() ?? "");
          show(true);
        }}
        onBlur={() => {
          if (typed) add(typed);
          show(false);
        }}
      />
      {list}
    </div>
  );
}
