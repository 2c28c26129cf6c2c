// The panel beside a page that renames, hides and reorders its components and their columns.

import "./layout.css";
import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Eye, EyeOff, GripVertical, RotateCcw } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { LayoutPart } from "../../api/bindings";
import { ask, useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Failed } from "../../kit/states";
import { useStore } from "../../kit/store";
import { usePage } from "../page";
import { Entries, NOT_IN_USE } from "./Entries";
import { arranging, movedTo, type Subject, useLayoutEdit } from "./layout";
import { reorderable } from "./reorder";

export function Arrange() {
  const { target, path } = usePage();
  const { data, error, refetch } = useQuery({
    ...ask("page_layout", { ...target, path }),
    placeholderData: (last) => last,
  });
  const unused = useAnswer("layout", target).data?.filter(({ missing }) => missing) ?? [];
  const reset = useCommand("layout_reset", { says: "The page is as the app has it" });
  const [resetting, setResetting] = useState(false);
  const ref = useRef<HTMLElement>(null);
  useEffect(() => ref.current?.focus(), []);
  const close = () => {
    arranging.set(null);
    document.querySelector<HTMLElement>("[data-arranges]")?.focus();
  };
  return (
    <div className="arrange-anchor">
      <aside
        ref={ref}
        className="card stack arrange"
        aria-label="Arrange page"
        tabIndex={-1}
        onKeyDown={(event) => event.key === "Escape" && !resetting && !event.defaultPrevented && close()}
      >
        <header className="line">
          <h2 className="grow">Arrange page</h2>
          <Button look="quiet" icon={RotateCcw} disabled={!data?.changed} onClick={() => setResetting(true)}>
            Reset
          </Button>
          <Button look="primary" onClick={close}>
            Done
          </Button>
        </header>
        <p className="faint">Type over a name. Drag a handle, or press ↑ and ↓ on it.</p>
        {error && <Failed message={error.message} retry={refetch} />}
        {data && <Parts key={data.page} parts={data.parts} />}
        {unused.length > 0 && (
          <>
            <div>
              <h3>Not in use</h3>
              <p className="faint">{NOT_IN_USE}</p>
            </div>
            <Entries entries={unused} target={target} />
          </>
        )}
        {resetting && data && (
          <Confirm
            title="Reset this page?"
            verb="Reset"
            onConfirm={() => reset.mutate({ ...target, page: data.page, views: false })}
            onClose={() => setResetting(false)}
          >
            Its names, order and hidden parts go back to the app’s own. Saved views stay.
          </Confirm>
        )}
      </aside>
    </div>
  );
}

/** Siblings: components, or the columns `of` one. */
function Parts({ parts: saved, of }: { parts: LayoutPart[]; of?: string }) {
  const { edit } = useLayoutEdit();
  // Keys come faster than the host answers, so each move starts from the one before.
  const [order, setOrder] = useState<string[] | null>(null);
  const [news, setNews] = useState("");
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const parts = order ? saved.toSorted((a, b) => order.indexOf(a.key) - order.indexOf(b.key)) : saved;
  const subjectOf = ({ key }: LayoutPart): Subject => (of ? { component: of, column: key } : { component: key });

  // An element that is moved loses the focus.
  const held = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (held.current instanceof HTMLElement) held.current.focus();
    held.current = null;
  });
  const move = (from: number, to: number) => {
    const part = parts[from];
    if (!part || !parts[to]) return;
    const next = movedTo(parts, from, to).map(({ key }) => key);
    held.current = document.activeElement?.closest(".arrange-grip") ?? null;
    setOrder(next);
    setNews(`${part.name ?? part.label} is now ${to + 1} of ${parts.length}`);
    queue.current = queue.current
      .then(() => edit(subjectOf(part), { type: "move", order: next }))
      .then(() => setOrder((latest) => (latest === next ? null : latest)));
  };
  return (
    <>
      <ul className="arrange-parts">
        {parts.map((part, at) => (
          <Part
            key={part.key}
            part={part}
            subject={subjectOf(part)}
            at={at}
            onMove={parts.length > 1 ? move : undefined}
          />
        ))}
      </ul>
      <p className="unseen" aria-live="polite">
        {news}
      </p>
    </>
  );
}

type PartProps = { part: LayoutPart; subject: Subject; at: number; onMove?: (from: number, to: number) => void };

function Part({ part, subject, at, onMove }: PartProps) {
  const { edit } = useLayoutEdit();
  const isAskedFor = useStore(arranging)?.component === part.key;
  const [unfolded, unfold] = useState<boolean>();
  const open = part.columns.length > 0 && (unfolded ?? isAskedFor);
  const name = part.name ?? part.label;
  const hasOwnName = !!part.name || !(["row", "filter"].includes(part.kind) || name.toLowerCase() === part.kind);
  const called = hasOwnName ? `${part.kind} ${name}` : part.kind;
  const step = (event: KeyboardEvent) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    onMove?.(at, at + by);
  };
  return (
    <li data-hidden={!part.shown || undefined}>
      <div className="line">
        <button
          type="button"
          className="arrange-grip"
          aria-label={`Move the ${called}`}
          aria-keyshortcuts="ArrowUp ArrowDown"
          disabled={!onMove}
          onKeyDown={step}
          onPointerDown={onMove && reorderable("li", "y", onMove)}
        >
          <GripVertical />
        </button>
        {part.renamable ? (
          <Name part={part} onRename={(name) => edit(subject, { type: "rename", name })} />
        ) : (
          <span className="grow clip arrange-name">{name}</span>
        )}
        {part.columns.length > 0 ? (
          <button
            type="button"
            className="line faint arrange-columns"
            aria-label={`Columns of ${name}`}
            aria-expanded={open}
            onClick={() => unfold(!open)}
          >
            columns
            <ChevronRight />
          </button>
        ) : (
          !subject.column && hasOwnName && <span className="faint">{part.kind}</span>
        )}
        <IconButton
          label={`${part.shown ? "Hide" : "Show"} the ${called}`}
          icon={part.shown ? Eye : EyeOff}
          onClick={() => edit(subject, { type: "show", shown: !part.shown })}
        />
      </div>
      {open && <Parts parts={part.columns} of={part.key} />}
      {part.children.length > 0 && <Parts parts={part.children} />}
    </li>
  );
}

/** A blank gives the app's own name back. */
function Name({ part, onRename }: { part: LayoutPart; onRename: (name: string) => Promise<boolean> }) {
  const [typed, setTyped] = useState<string | null>(null);
  const name = part.name ?? part.label;
  const save = async () => {
    if (typed === null) return;
    if (typed === name || (await onRename(typed))) setTyped((latest) => (latest === typed ? null : latest));
  };
  return (
    <input
      className="input grow arrange-name"
      aria-label={`Name of the ${part.kind} ${part.label}`}
      title={part.name ? `The app calls it “${part.label}”` : undefined}
      placeholder={part.label}
      value={typed ?? name}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={save}
      onKeyDown={(event) => {
        if (event.key === "Enter") void save();
        if (event.key !== "Escape" || typed === null) return;
        event.preventDefault();
        setTyped(null);
      }}
    />
  );
}
