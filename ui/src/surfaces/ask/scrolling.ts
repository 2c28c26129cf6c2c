// Keeps a thread at its end as it grows, or else keeps the entry being read where it is.

import { type MouseEvent, useLayoutEffect, useRef } from "react";
import type { ConversationId } from "../../api/bindings";
import { kept, useStore } from "../../kit/store";

const NEAR = 24;

/** An entry, and how far the thread is scrolled past its top. */
type Reading = { entry: string; past: number };

/** Null while following the end. The panel and the tab share it. */
export const readingIn = (id: ConversationId) => kept<Reading | null>(`reading ${id}`, null);

export function useScrolling(id: ConversationId) {
  const ref = useRef<HTMLDivElement>(null);
  const reading = readingIn(id);
  const away = kept(`away ${id}`, false);
  const lastTop = useRef(0);

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box?.firstElementChild) return;
    const hold = () => {
      const at = reading.get();
      const entry = at && box.querySelector<HTMLElement>(`[data-entry="${at.entry}"]`);
      const top = at && entry ? entry.offsetTop + at.past : box.scrollHeight;
      if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
      lastTop.current = box.scrollTop;
      if (at && atEnd(box) && box.querySelector("[data-entry]")) reading.set(null);
    };
    const observer = new ResizeObserver(hold);
    observer.observe(box);
    observer.observe(box.firstElementChild);
    const stop = reading.subscribe(() => {
      away.set(reading.get() !== null);
      if (!reading.get()) hold();
    });
    return () => {
      observer.disconnect();
      stop();
    };
  }, [reading, away]);

  const note = (box: HTMLElement) => {
    const entries = [...box.querySelectorAll<HTMLElement>("[data-entry]")];
    const entry = entries.findLast(({ offsetTop }) => offsetTop <= box.scrollTop) ?? entries[0];
    if (entry) reading.set({ entry: entry.dataset.entry ?? "", past: box.scrollTop - entry.offsetTop });
  };
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    const moved = box.scrollTop - lastTop.current;
    lastTop.current = box.scrollTop;
    if (moved === 0) return;
    // More may have been written since the thread was last put at its end, so only going up leaves it.
    if (atEnd(box, moved < 0 ? 1 : NEAR)) reading.set(null);
    else if (moved < 0 || reading.get()) note(box);
  };
  // A tool call opens downwards, where it was clicked.
  const onClick = ({ target, currentTarget }: MouseEvent<HTMLElement>) => {
    if ((target as Element).closest("summary")) note(currentTarget);
  };
  return { scroller: { ref, onScroll, onClick }, away: useStore(away), toEnd: () => reading.set(null) };
}

const atEnd = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement, within = 1) =>
  scrollHeight - scrollTop - clientHeight <= within;
