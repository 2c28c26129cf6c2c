// When the row that has the focus goes, the one that takes its place gets it, so that a list can be worked through by keyboard.

import { type FocusEvent, useLayoutEffect, useRef } from "react";

const rowsIn = (list: HTMLElement | null) =>
  [...(list?.querySelectorAll<HTMLElement>(".needs > li") ?? [])].filter((row) => !row.closest("details:not([open])"));

/** Gives the props of the element around the rows. */
export function useFocusKept() {
  const ref = useRef<HTMLDivElement>(null);
  const last = useRef<{ control: Element; index: number }>(null);
  useLayoutEffect(() => {
    if (!last.current || last.current.control.isConnected) return;
    const rows = rowsIn(ref.current);
    const next = rows[last.current.index] ?? rows.at(-1) ?? document.querySelector("main");
    last.current = null;
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
  });
  const onFocus = ({ target }: FocusEvent) => {
    const index = rowsIn(ref.current).findIndex((row) => row.contains(target));
    last.current = { control: target, index: Math.max(0, index) };
  };
  return { ref, onFocus };
}
