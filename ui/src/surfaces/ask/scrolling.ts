// Keeps a thread at its end as it grows, or else keeps the entry being read where it is.

import { type ComponentProps, useLayoutEffect, useRef, useState } from "react";
import type { ConversationId } from "../../api/bindings";
import { SCROLLS } from "../../kit/focusing";
import { kept } from "../../kit/store";

const NEAR = 24;
const UPWARDS = ["ArrowUp", "PageUp", "Home"];

/** An entry, and how far the thread is scrolled past its top. */
type Reading = { entry: string; past: number };

/** Null while following the end. The panel and the tab share it. */
export const readingIn = (id: ConversationId) => kept<Reading | null>(`reading ${id}`, null);

export function useScrolling(id: ConversationId) {
  const ref = useRef<HTMLDivElement>(null);
  const reading = readingIn(id);
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box?.firstElementChild) return;
    let last = { top: 0, height: 0 };
    const hold = () => {
      const at = reading.get();
      const entry = at && box.querySelector<HTMLElement>(`[data-entry="${at.entry}"]`);
      const top = at && entry ? entry.offsetTop + at.past : box.scrollHeight;
      if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
      const fits = box.scrollTop === 0 || box.scrollHeight < last.height;
      last = { top: box.scrollTop, height: box.scrollHeight };
      setAway(belowTheFold(box) > NEAR);
      if (entry && fits && belowTheFold(box) <= 1) reading.set(null);
    };
    const settle = () => {
      // The browser too scrolls up, when the thread shrinks or its box grows. Only the rest is the person's doing.
      const furthest = Math.max(0, Math.min(last.height, box.scrollHeight) - box.clientHeight);
      const moved = box.scrollTop - Math.min(last.top, furthest);
      if (reading.get() ? moved !== 0 : moved < -1)
        reading.set(moved > 0 && belowTheFold(box) <= NEAR ? null : placeIn(box));
      hold();
    };
    const [resized, changed] = [new ResizeObserver(settle), new MutationObserver(settle)];
    resized.observe(box);
    resized.observe(box.firstElementChild);
    changed.observe(box, { childList: true, subtree: true });
    box.addEventListener("scroll", settle);
    const stop = reading.subscribe(() => reading.get() || hold());
    return () => {
      resized.disconnect();
      changed.disconnect();
      box.removeEventListener("scroll", settle);
      stop();
    };
  }, [reading]);

  const stayIf = (wanted: unknown, box: HTMLElement) => wanted && !reading.get() && reading.set(placeIn(box));
  const scroller: ComponentProps<"div"> = {
    ref,
    ...SCROLLS,
    // A tool call opens downwards, where it was clicked.
    onClick: ({ target, currentTarget }) => stayIf((target as Element).closest("summary"), currentTarget),
    // These scroll smoothly, and following the end would cut them off before they had begun.
    onWheel: ({ deltaY, currentTarget }) => stayIf(deltaY < 0 && currentTarget.scrollTop > 0, currentTarget),
    onKeyDown: ({ key, currentTarget }) => stayIf(UPWARDS.includes(key) && currentTarget.scrollTop > 0, currentTarget),
  };
  return { scroller, away, toEnd: () => reading.set(null) };
}

const belowTheFold = (box: HTMLElement) => box.scrollHeight - box.scrollTop - box.clientHeight;

function placeIn(box: HTMLElement): Reading | null {
  const entries = [...box.querySelectorAll<HTMLElement>("[data-entry]")];
  const entry = entries.findLast(({ offsetTop }) => offsetTop <= box.scrollTop) ?? entries[0];
  return entry ? { entry: entry.dataset.entry ?? "", past: box.scrollTop - entry.offsetTop } : null;
}
