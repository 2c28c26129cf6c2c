// The options that drop from a text input. The focus stays in the input, and the arrow keys move among them.

import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Floating } from "../../kit/Picker";

export const MOST_OFFERED = 8;

type Props = {
  label: string;
  anchor: HTMLElement | null;
  options: string[];
  open: boolean;
  setOpen: (open: boolean) => void;
  onPick: (option: string) => void;
  /** For the keys that the list has no use for. */
  onKey: (event: KeyboardEvent) => void;
  draw?: (option: string) => ReactNode;
};

/** Gives the input's props, the list to put beside it, and `show`, which opens or closes it with no option active. */
export function useOptions({ label, anchor, options, open, setOpen, onPick, onKey, draw }: Props) {
  const id = useId();
  const [active, setActive] = useState(-1);
  const expanded = open && options.length > 0;
  const show = (shown: boolean) => {
    setOpen(shown);
    setActive(-1);
  };
  const pick = (option: string) => {
    onPick(option);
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
    } else return onKey(event);
    event.preventDefault();
  };
  const combobox = {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-expanded": expanded,
    "aria-controls": expanded ? id : undefined,
    "aria-activedescendant": expanded && active >= 0 ? `${id}-${active}` : undefined,
    autoComplete: "off",
    onClick: () => show(true),
    onKeyDown,
  } as const;
  const list = expanded && anchor && (
    <Floating
      anchor={anchor}
      label={label}
      className="tag-options"
      id={id}
      role="listbox"
      onClose={() => show(false)}
      onOpenAutoFocus={(event) => event.preventDefault()}
      onCloseAutoFocus={(event) => event.preventDefault()}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, at) => (
        <button
          key={option}
          id={`${id}-${at}`}
          type="button"
          role="option"
          className="line"
          tabIndex={-1}
          aria-selected={at === active}
          onClick={() => pick(option)}
        >
          {draw?.(option) || <span className="clip">{option}</span>}
        </button>
      ))}
    </Floating>
  );
  return { combobox, list, show };
}
