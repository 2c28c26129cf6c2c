// Free text, with the values already in use on offer. Nothing is taken unless the person picks it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { ask } from "../../api/hooks";
import { usePage } from "../page";
import type { InputProps } from "./FieldInput";
import { MOST_OFFERED, useOptions } from "./options";

export function SuggestInput({ control, field, value, onChange }: InputProps & { value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [open, setOpen] = useState(false);
  const known = useQuery({
    ...ask("suggestions", { ...usePage().target, from: field.suggests ?? "", search: value }),
    enabled: open,
    staleTime: 0,
    placeholderData: keepPreviousData,
  });
  const labels = [...new Set(known.data?.map(({ label }) => label))];
  const { combobox, list, show } = useOptions({
    label: field.label,
    anchor: input.current,
    options: labels.filter((label) => label !== value).slice(0, MOST_OFFERED),
    open,
    setOpen,
    onPick: onChange,
    onKey: (event) => event.key === "Enter" && setOpen(false),
  });
  return (
    <>
      <input
        {...control}
        {...combobox}
        ref={input}
        className="input"
        value={value}
        onChange={({ target }) => {
          onChange(target.value);
          show(true);
        }}
        onBlur={() => show(false)}
      />
      {list}
    </>
  );
}
