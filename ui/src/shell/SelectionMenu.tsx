// The small menu that floats over selected text. It never takes the focus: by keyboard, the palette has the same.

import "../kit/floating.css";
import "./offers.css";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Button, Keys } from "../kit/Button";
import { selectedText, useIntents } from "./intents";
import { paletteOpen } from "./panels";

const MOST_SHOWN = 2;
/** Whittle's own come last, and are always shown. */
const OWN = 2;
const GAP = 8;

type Selected = { text: string; box: DOMRect; within: Element };

export function SelectionMenu() {
  const [selected, setSelected] = useState<Selected | null>(null);
  useEffect(() => {
    const stop = new AbortController();
    const on = (type: string, act: (event: Event) => unknown) =>
      document.addEventListener(type, act, { signal: stop.signal, capture: true });
    const hide = () => setSelected(null);
    // A click clears the selection only after its pointerup.
    const look = () => setTimeout(() => setSelected(current()));
    on("pointerup", (event) => (event.target as Element).closest("button, a") || look());
    on("keyup", (event) => (event as KeyboardEvent).key === "Shift" && look());
    on("selectionchange", () => setSelected((shown) => (shown?.text === selectedText() ? shown : null)));
    on("keydown", hide);
    on("scroll", hide);
    return () => stop.abort();
  }, []);
  return selected && createPortal(<Menu {...selected} onClose={() => setSelected(null)} />, selected.within);
}

/** Text that is selected in a box is being edited, and gets no menu. */
function current(): Selected | null {
  const [selection, text] = [getSelection(), selectedText()];
  if (!selection?.rangeCount || text.length < 2 || document.activeElement?.matches("input, textarea")) return null;
  // Everything outside a modal dialog is inert.
  const within = selection.anchorNode?.parentElement?.closest("dialog") ?? document.body;
  return { text, box: selection.getRangeAt(0).getBoundingClientRect(), within };
}

function Menu({ text, box, onClose }: Selected & { onClose: () => void }) {
  const ref = useRef<HTMLDivElement>(null);
  const intents = useIntents(text);
  const shown = [...intents.slice(0, -OWN).slice(0, MOST_SHOWN), ...intents.slice(-OWN)];
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = ref.current;
    const above = box.top - height - GAP;
    style.left = `${Math.max(GAP, Math.min(box.left + (box.width - width) / 2, innerWidth - width - GAP))}px`;
    style.top = `${above >= GAP ? above : Math.min(box.bottom + GAP, innerHeight - height - GAP)}px`;
  });
  const pick = (run: () => void) => () => {
    onClose();
    run();
  };
  return (
    <div
      ref={ref}
      className="floating selection-menu"
      role="toolbar"
      aria-label="Selected text"
      onMouseDown={(event) => event.preventDefault()}
    >
      {shown.map(({ title, note, icon, run }) => (
        <button key={`${note} ${title}`} type="button" className="button quiet" title={note} onClick={pick(run)}>
          {icon}
          {title}
        </button>
      ))}
      {shown.length < intents.length && (
        <Button look="quiet" onClick={pick(() => paletteOpen.set(true))}>
          More… <Keys shortcut="mod+k" />
        </Button>
      )}
    </div>
  );
}
