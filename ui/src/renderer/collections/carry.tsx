// Carrying an entry to another place: by pointer, or by Space and the arrow keys, with each step announced.

import {
  DndContext,
  DragOverlay,
  PointerSensor,
  pointerWithin,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";
import type { RowEntry } from "../../api/bindings";

type Place = { key: string; label: string };
type Load = { entry: RowEntry; name: string; from: string };
type Held = Load & { over: string | null; byPointer: boolean };
type Hand = {
  held: Held | null;
  enabled: boolean;
  help: string;
  press: (event: KeyboardEvent, load: Load) => void;
  letGo: () => void;
};

const HandContext = createContext<Hand | null>(null);
const POINTER = { activationConstraint: { distance: 4 } };
const silent = () => undefined;
const OWN_WORDS = {
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
  restoreFocus: false,
};

type Props = {
  enabled: boolean;
  places: Place[];
  /** How many places each arrow key passes. */
  steps: Record<string, number>;
  onDrop: (entry: RowEntry, from: string, to: string) => void;
  /** What the pointer carries. */
  ghost: (entry: RowEntry) => ReactNode;
  children: ReactNode;
};

export function Carrying({ enabled, places, steps, onDrop, ghost, children }: Props) {
  const [held, setHeld] = useState<Held | null>(null);
  const [said, say] = useState("");
  const help = useId();
  const root = useRef<HTMLDivElement>(null);
  const labelOf = (key: string | null) => places.find((place) => place.key === key)?.label;
  useFocusKeptOnEntries(root);

  const lift = (load: Load, byPointer: boolean) => {
    setHeld({ ...load, over: load.from, byPointer });
    say(`Picked up ${load.name} from ${labelOf(load.from)}.`);
  };
  const hover = (over: string | null) => {
    setHeld((held) => held && { ...held, over });
    if (over !== null) say(`Over ${labelOf(over)}.`);
  };
  const drop = (to: string | null) => {
    if (!held) return;
    setHeld(null);
    if (to === null || to === held.from) return say(`${held.name} stays in ${labelOf(held.from)}.`);
    say(`Dropped ${held.name} in ${labelOf(to)}.`);
    onDrop(held.entry, held.from, to);
  };
  const press = (event: KeyboardEvent, load: Load) => {
    const step = steps[event.key];
    if (!held && event.key === " ") lift(load, false);
    else if (!held || held.byPointer) return;
    else if (event.key === " " || event.key === "Enter") drop(held.over);
    else if (event.key === "Escape") drop(null);
    else if (step) hover(places[places.findIndex(({ key }) => key === held.over) + step]?.key ?? held.over);
    else if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, POINTER))}
      collisionDetection={pointerWithin}
      accessibility={OWN_WORDS}
      onDragStart={({ active }) => lift(active.data.current as Load, true)}
      onDragOver={({ over }) => hover(over && `${over.id}`)}
      onDragEnd={({ over }) => drop(over && `${over.id}`)}
      onDragCancel={() => drop(null)}
    >
      <HandContext value={{ held, enabled, help, press, letGo: () => !held?.byPointer && drop(null) }}>
        <div ref={root}>{children}</div>
      </HandContext>
      <p id={help} hidden>
        Press Space to pick it up, the arrow keys to choose where it goes, and Space to drop it. Escape cancels.
      </p>
      <p className="unseen" aria-live="assertive" aria-atomic>
        {said}
      </p>
      {createPortal(
        <DragOverlay dropAnimation={null} className="carried">
          {held?.byPointer && ghost(held.entry)}
        </DragOverlay>,
        document.body,
      )}
    </DndContext>
  );
}

/** An entry is drawn anew in its new place, and again if it is sent back. The focus goes with it. */
function useFocusKeptOnEntries(root: { current: HTMLElement | null }) {
  const key = document.activeElement?.closest<HTMLElement>("[data-entry]")?.dataset.entry;
  useLayoutEffect(() => {
    if (key === undefined || document.activeElement !== document.body) return;
    root.current
      ?.querySelector<HTMLElement>(`[data-entry="${CSS.escape(key)}"] .entry-opener`)
      ?.focus({ focusVisible: true });
  });
}

/** Gives the props of the entry's box, and of the button in it. */
export function useLoad(load: Load) {
  const { held, enabled, help, press, letGo } = use(HandContext) as Hand;
  const { setNodeRef, listeners } = useDraggable({
    id: `${load.from} ${load.entry.key}`,
    data: load,
    disabled: !enabled,
  });
  const isHeld = held?.entry.key === load.entry.key;
  return {
    box: {
      ref: setNodeRef,
      ...listeners,
      "data-entry": load.entry.key,
      "data-tone": load.entry.row.tone ?? undefined,
      "data-held": isHeld ? (held.byPointer ? "pointer" : "keys") : undefined,
    },
    button: enabled && {
      "aria-describedby": help,
      onKeyDown: (event: KeyboardEvent) => press(event, load),
      // A button is pressed as Space comes up.
      onKeyUp: (event: KeyboardEvent) => event.key === " " && event.preventDefault(),
      onBlur: letGo,
    },
  };
}

/** Gives the props of a place that entries can be dropped in. */
export function usePlace(key: string) {
  const { held } = use(HandContext) as Hand;
  const { setNodeRef, node } = useDroppable({ id: key });
  const isOver = held?.over === key && held.from !== key;
  const byKeys = held?.over === key && !held.byPointer;
  useLayoutEffect(() => {
    if (byKeys) node.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [byKeys, node]);
  return { ref: setNodeRef, "data-over": isOver || undefined };
}
