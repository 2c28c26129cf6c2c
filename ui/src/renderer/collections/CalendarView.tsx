// Entries on their days: a month or a week, and an agenda where there is no room for seven columns.
// biome-ignore-all lint/a11y/useFocusableInteractive: the days take the focus, not their rows or headings

import "./calendar.css";
import { CalendarDays, ChevronLeft, ChevronRight, Plus } from "lucide-react";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import type { CalendarNode, DatedEntry, RowEntry } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { Empty } from "../../kit/states";
import { ActionButton } from "../controls";
import { Fault } from "../faults";
import { useFilter } from "../figures/useFilter";
import { addDays } from "../form/days";
import { usePage } from "../page";
import { Day, DayDialog, Ghost, useDayNames } from "./CalendarDay";
import { Carrying } from "./carry";
import { apart, lines, shiftMonths } from "./days";
import { useOpening } from "./Entry";
import { nameOf } from "./Frame";
import { useCollection } from "./useCollection";
import { useMoves } from "./useMoves";

const NARROW = 600;
const GRID_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };
const AGENDA_STEPS = { ArrowUp: -1, ArrowDown: 1 };

export function CalendarView({ node: first }: { node: CalendarNode }) {
  const { target } = usePage();
  const of = useCollection(first);
  const { node, want } = of;
  const { days, today } = node;
  const names = useDayNames();
  const { going, move } = useMoves<string>(node.id);
  const { open, opened } = useOpening(node, node.entries);
  const [listed, list] = useState<string | null>(null);
  const [root, isNarrow] = useIsNarrow();
  const isMonth = node.span === "month";
  const isOwn = (day: string) => !isMonth || day.startsWith(node.day.slice(0, 7));
  // Where the app turns the page itself, as a filter does, the calendar follows.
  const [given, setGiven] = useState(first.day);
  useLayoutEffect(() => {
    if (given === first.day) return;
    setGiven(first.day);
    want({ day: null });
  });

  const entries = node.entries.map((entry) => {
    const to = going.get(entry.key);
    return to ? { ...entry, first: to, last: addDays(to, apart(entry.first, entry.last)) } : entry;
  });
  const drop = (entry: RowEntry, from: string, to: string) =>
    move(entry, addDays((entry as DatedEntry).first, apart(from, to)));
  const filter = useFilter();
  const show = (day: string) => (first.follows ? filter.change({ [first.follows]: day }) : want({ day }));
  const turn = (by: number) => {
    const day = of.wanted.day ?? node.day;
    show(isMonth ? shiftMonths(day, by) : addDays(day, 7 * by));
  };

  const [walked, walk] = useState<string | null>(null);
  const cursor = [walked, today, node.day].find((day) => day && days.includes(day) && (day === walked || isOwn(day)));
  const isWalking = useRef(false);
  useLayoutEffect(() => {
    if (!isWalking.current || of.waiting || cursor !== walked) return;
    isWalking.current = false;
    root.current?.querySelector<HTMLElement>(`[data-day="${cursor}"]`)?.focus();
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const day = (event.target as HTMLElement).dataset.day;
    const [step, pages] = [GRID_STEPS[event.key], { PageUp: -1, PageDown: 1 }[event.key]];
    if (!day || !(step || pages)) return;
    event.preventDefault();
    const to = step ? addDays(day, step) : isMonth ? shiftMonths(day, pages ?? 0) : addDays(day, 7 * (pages ?? 0));
    isWalking.current = true;
    walk(to);
    if (pages || !days.includes(to)) show(to);
  };

  const weeks = days.flatMap((_, at) => (at % 7 === 0 ? [days.slice(at, at + 7)] : []));
  const on = (day: string) => entries.filter(({ first, last }) => first <= day && day <= last);
  const agenda = days.filter((day) => !isMonth || (isOwn(day) && on(day).length > 0));
  const period = isMonth ? names.month(node.day) : names.range(days[0] ?? today, days.at(-1) ?? today);
  const shared = { node, onOpen: open, onList: list };

  return (
    <section className="stack collection calendar-view" aria-label={nameOf(node)} ref={root}>
      {node.title && <h2>{node.title}</h2>}
      <header className="line wrap">
        <h3 aria-level={node.title ? 3 : 2} className="grow calendar-period" aria-live="polite">
          {period}
        </h3>
        <span className="line calendar-turns">
          <IconButton label={`Previous ${node.span}`} icon={ChevronLeft} onClick={() => turn(-1)} />
          <Button look="quiet" onClick={() => show(today)}>
            Today
          </Button>
          <IconButton label={`Next ${node.span}`} icon={ChevronRight} onClick={() => turn(1)} />
        </span>
        {!first.follows && (
          <span className="calendar-spans" role="group" aria-label="View">
            {(["month", "week"] as const).map((span) => (
              <Button
                key={span}
                look="quiet"
                aria-pressed={node.span === span}
                onClick={() => want({ span, day: cursor ?? node.day })}
              >
                {span === "month" ? "Month" : "Week"}
              </Button>
            ))}
          </span>
        )}
        {node.create && (
          <ActionButton action={node.create} icon={Plus} data-command={`${node.create.label} (${nameOf(node)})`} />
        )}
      </header>
      {of.failure && <Fault app={target.app} failure={of.failure} retry={of.retry} />}
      <Carrying
        enabled={node.movable}
        places={days.map((key) => ({ key, label: names.whole(key) }))}
        steps={isNarrow ? AGENDA_STEPS : GRID_STEPS}
        onDrop={drop}
        ghost={(entry) => <Ghost node={node} entry={entry} />}
      >
        {isNarrow ? (
          <div className="card agenda">
            {agenda.map((day) => (
              <Day key={day} day={day} lines={on(day)} look="agenda" {...shared} />
            ))}
            {agenda.length === 0 && <Empty icon={CalendarDays} title={`Nothing in ${period}.`} />}
          </div>
        ) : (
          <div className={`card day-grid ${node.span}`} role="grid" aria-label={period} onKeyDown={onKeyDown}>
            <div role="row">
              {days.slice(0, 7).map((day) => (
                <div key={day} role="columnheader" className="faint">
                  {names.weekday(day)}
                </div>
              ))}
            </div>
            {weeks.map((week) => {
              const laid = isMonth ? lines(week, entries) : week.map(on);
              return (
                <div key={week[0]} role="row">
                  {week.map((day, at) => (
                    <Day
                      key={day}
                      day={day}
                      lines={laid[at] ?? []}
                      look={isMonth ? "month" : "week"}
                      isOutside={!isOwn(day)}
                      isCursor={day === cursor}
                      onFocus={() => walk(day)}
                      {...shared}
                    />
                  ))}
                </div>
              );
            })}
          </div>
        )}
      </Carrying>
      {listed && <DayDialog id={node.id} day={listed} onClose={() => list(null)} />}
      {opened}
    </section>
  );
}

function useIsNarrow() {
  const root = useRef<HTMLElement>(null);
  const [isNarrow, setNarrow] = useState(false);
  useLayoutEffect(() => {
    const element = root.current as HTMLElement;
    const measure = () => setNarrow(element.clientWidth < NARROW);
    // A frame later, since the change of layout is itself a change of size.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [root, isNarrow] as const;
}
