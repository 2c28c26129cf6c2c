// A searchable list, and the popover that holds one. The caller does the searching, as the host often must.

import "./floating.css";
import * as Popover from "@radix-ui/react-popover";
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { isAdrift, openedBy } from "./landing";
import { layerOf } from "./layer";
import { figure } from "./locale";

type FloatingProps = Popover.PopoverContentProps & { anchor: HTMLElement; label: string; onClose: () => void };

/** Open for as long as it is rendered. The anchor gets the focus back, unless a click has put it elsewhere. */
export function Floating({ anchor, label, onClose, className = "picker", ...rest }: FloatingProps) {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={{ current: anchor }} />
      <Popover.Portal container={layerOf(anchor)}>
        <Popover.Content
          className={`floating ${className}`}
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={12}
          onInteractOutside={(event) => anchor.contains(event.target as Node) && event.preventDefault()}
          onFocus={() => openedBy(anchor)}
          onCloseAutoFocus={() => isAdrift() && anchor.focus()}
          {...rest}
        />
      </Popover.Portal>
    </Popover.Root>
  );
}

type ListProps = {
  label: string;
  search: string;
  onSearch: (search: string) => void;
  /** The option to start on. */
  current?: string;
  children: ReactNode;
};

export function SearchList({ label, search, onSearch, current, children }: ListProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [selected, select] = useState(current ?? "");
  // Results may come after the typing, and take away the option that Enter would pick.
  useEffect(() => {
    const values = [...(ref.current?.querySelectorAll<HTMLElement>("[cmdk-item]") ?? [])].map(
      (item) => item.dataset.value,
    );
    if (search && !values.includes(selected)) select(values[0] ?? "");
  });
  return (
    <Command
      ref={ref}
      label={label}
      shouldFilter={false}
      vimBindings={false}
      value={selected}
      onValueChange={select}
      loop
    >
      <Command.Input value={search} onValueChange={onSearch} placeholder={`${label}…`} />
      <Command.List>{children}</Command.List>
    </Command>
  );
}

/** Why a list is empty or cut short. A screen reader passes over whatever in a list is not an option. */
export function ListNote({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the search box holds the focus
    <div className="list-note" role="option" aria-disabled aria-selected={false}>
      {children}
    </div>
  );
}

/** More than these would hold up each key, and are sooner found by typing than by scrolling. */
const MOST_OPTIONS = 25;

/** The options of a list that has no bound. One that is chosen is never left out. */
export function Options({ children }: { children: ReactElement<{ chosen?: boolean }>[] }) {
  const shown = children.filter(({ props }, index) => index < MOST_OPTIONS || props.chosen);
  const rest = children.length - shown.length;
  return (
    <>
      {shown}
      {rest > 0 && <ListNote>Type to find {figure(rest)} more.</ListNote>}
    </>
  );
}

type OptionProps = { value: string; chosen?: boolean; note?: string; onPick: () => void; children: ReactNode };

export function Option({ value, chosen, note, onPick, children }: OptionProps) {
  return (
    <Command.Item value={value} aria-checked={chosen} onSelect={onPick}>
      <span className="grow clip">{children}</span>
      {note && <span className="faint">{note}</span>}
      {chosen && <Check />}
    </Command.Item>
  );
}
