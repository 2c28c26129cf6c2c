// Dragging one of a row or column of siblings to another place. The one that it would land beside gets `data-drop`.

import type { PointerEvent } from "react";

const SLACK = 5;

/** `item` selects the siblings, one of which holds the element that is pressed. */
export function reorderable(item: string, axis: "x" | "y", onMove: (from: number, to: number) => void) {
  return (press: PointerEvent) => {
    const held = press.currentTarget.closest<HTMLElement>(item);
    if (!held || press.button !== 0) return;
    const all = [...(held.parentElement?.querySelectorAll<HTMLElement>(`:scope > ${item}`) ?? [])];
    const from = all.indexOf(held);
    const start = press[axis === "x" ? "clientX" : "clientY"];
    let to: number | undefined;
    const watching = new AbortController();
    const { signal } = watching;

    const mark = () => {
      held.toggleAttribute("data-held", to !== undefined);
      all.forEach((each, at) => {
        if (at === to && to !== from) each.dataset.drop = to < from ? "before" : "after";
        else delete each.dataset.drop;
      });
    };
    const follow = (event: MouseEvent) => {
      if (to === undefined && Math.abs(event[axis] - start) < SLACK) return;
      const over = all.findLastIndex((each) => each.getBoundingClientRect()[axis] <= event[axis]);
      to = Math.max(0, over);
      mark();
    };
    const end = (event: Event) => {
      if (event instanceof KeyboardEvent && event.key !== "Escape") return;
      watching.abort();
      if (to === undefined) return;
      event.stopPropagation();
      // The release of a drag is no click.
      const soon = AbortSignal.timeout(50);
      window.addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: soon });
      if (event.type === "pointerup" && to !== from) onMove(from, to);
      to = undefined;
      mark();
    };
    window.addEventListener("pointermove", follow, { signal });
    for (const type of ["pointerup", "pointercancel", "keydown"])
      window.addEventListener(type, end, { signal, capture: true });
  };
}
