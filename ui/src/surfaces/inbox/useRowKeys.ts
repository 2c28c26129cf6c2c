// Working through a list by keyboard: the arrows move, and a key presses the row's control that has it in `data-key`.

import { type FocusEvent, type KeyboardEvent, useLayoutEffect, useRef } from "react";

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Gives the props of the list. A row takes the focus at its `data-lead`. */
export function useRowKeys() {
  const ref = useRef<HTMLUListElement>(null);
  const last = useRef<{ row: Element; index: number }>(null);
  const rows = () => [...(ref.current?.children ?? [])];
  const focus = (row?: Element) => row?.querySelector<HTMLElement>("[data-lead]")?.focus();
  // The row that takes the place of one that left gets the focus.
  useLayoutEffect(() => {
    if (!last.current || rows()[last.current.index] === last.current.row) return;
    const { index } = last.current;
    last.current = null;
    if (document.activeElement === document.body) focus(rows()[index] ?? rows().at(-1));
  });
  const onFocus = ({ target }: FocusEvent) => {
    const row = rows().find((row) => row.contains(target));
    if (row) last.current = { row, index: rows().indexOf(row) };
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const target = event.target as Element;
    const row = rows().find((row) => row.contains(target));
    if (!row || target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    const controls = [...row.querySelectorAll<HTMLElement>("[data-key]")];
    const [step, control] = [STEPS[event.key], controls.find(({ dataset }) => dataset.key === event.key)];
    if (step || control) event.preventDefault();
    if (step) focus(rows()[rows().indexOf(row) + step]);
    else if (!event.repeat) control?.click();
  };
  return { ref, onFocus, onKeyDown };
}
