// One day of a calendar, with its entries.
// biome-ignore-all lint/a11y/noStaticElementInteractions: a double click is a short cut to the Add button

import { Plus, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { Action, CalendarNode, DatedEntry, RowEntry } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Answered } from "../../kit/states";
import { usePage } from "../page";
import { useLoad, usePlace } from "./carry";
import { Details, Name, Opener, titleOf, useOpening } from "./Entry";
import { hueOf } from "./marks";
import { AT_FIRST } from "./useCollection";

/** How many lines a day of a month has, "+3 more" included. */
const LINES = 4;

const namesByLocale = new Map<string, ReturnType<typeof dayNames>>();

function dayNames(locale: string) {
  const format = (options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
  const writer = (options: Intl.DateTimeFormatOptions) => {
    const made = format(options);
    return (day: string) => made.format(new Date(day));
  };
  const range = format({ day: "numeric", month: "short", year: "numeric" });
  const time = writer({ timeStyle: "short" });
  return {
    month: writer({ month: "long", year: "numeric" }),
    weekday: writer({ weekday: "short" }),
    brief: writer({ day: "numeric", month: "short" }),
    whole: writer({ weekday: "long", day: "numeric", month: "long" }),
    range: (from: string, to: string) => range.formatRange(new Date(from), new Date(to)),
    time: (clock: string) => time(`2000-01-01T${clock}Z`),
  };
}

export function useDayNames() {
  const { locale } = usePage();
  const names = namesByLocale.get(locale) ?? dayNames(locale);
  namesByLocale.set(locale, names);
  return names;
}

/** The form that adds an entry, starting from a day. */
function addingOn({ create, field, days, typed }: CalendarNode, day: string, label: string): Action | null {
  const initial = typed[days.indexOf(day)];
  if (!create || !initial) return null;
  const fields = create.fields.map((other) => (other.name === field ? { ...other, initial } : other));
  return { ...create, label: `${create.label} on ${label}`, fields };
}

type Props = {
  node: CalendarNode;
  day: string;
  lines: (DatedEntry | undefined)[];
  look: "month" | "week" | "agenda";
  isOutside?: boolean;
  /** In a grid, only this day is on the way of the Tab key. */
  isCursor?: boolean;
  onFocus?: () => void;
  onOpen: (entry: RowEntry) => void;
  onList: (day: string) => void;
};

export function Day({ node, day, lines, look, isOutside, isCursor = true, onFocus, onOpen, onList }: Props) {
  const { perform } = usePage();
  const names = useDayNames();
  const add = addingOn(node, day, names.brief(day));
  const tabIndex = isCursor ? 0 : -1;
  const unsent = node.unsent[day] ?? 0;
  const room = look === "month" && lines.length + unsent > LINES ? LINES - 1 : lines.length;
  const more = lines.slice(room).filter(Boolean).length + unsent;
  const isOnDay = (event: { target: EventTarget }) => !(event.target as Element).closest("button, .entry");
  const cell = look !== "agenda" && {
    role: "gridcell",
    tabIndex,
    "data-day": day,
    onFocus,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !isOnDay(event) || !add) return;
      event.preventDefault();
      perform(add);
    },
  };
  return (
    <div
      className={isOutside ? "calendar-day outside-month" : "calendar-day"}
      aria-current={day === node.today ? "date" : undefined}
      onDoubleClick={(event) => isOnDay(event) && add && perform(add)}
      {...cell}
      {...usePlace(day)}
    >
      <header className="line">
        <span className={look === "agenda" ? "day-name" : "unseen"}>{names.whole(day)}</span>
        {look !== "agenda" && (
          <span className="day-number digits" aria-hidden>
            {day.endsWith("-01") ? names.brief(day) : Number(day.slice(8))}
          </span>
        )}
        {add && <IconButton label={add.label} icon={Plus} tabIndex={tabIndex} onClick={() => perform(add)} />}
      </header>
      {lines.map((entry, line) =>
        entry ? (
          <OnDay key={entry.key} {...{ node, entry, day, look, tabIndex, onOpen }} isSurplus={line >= room} />
        ) : (
          line < room && <div key={line} className="day-gap" />
        ),
      )}
      {more > 0 && (
        <button
          type="button"
          className="faint day-more"
          data-all-sent={unsent === 0}
          tabIndex={tabIndex}
          onClick={() => onList(day)}
        >
          +{more} more
        </button>
      )}
    </div>
  );
}

/** The colour of the row's first badge, so that kinds of entry can be told apart at a glance. */
function colourOf({ columns, details }: CalendarNode, { row }: RowEntry) {
  const at = details.find((at) => columns[at]?.choice && row.cells[at]);
  return at === undefined ? undefined : hueOf(row.cells[at] ?? "", columns[at]?.choices ?? []);
}

type OnDayProps = Pick<Props, "node" | "day" | "look" | "onOpen"> & {
  entry: DatedEntry;
  tabIndex: number;
  isSurplus: boolean;
};

function OnDay({ node, entry, day, look, tabIndex, isSurplus, onOpen }: OnDayProps) {
  const { row } = entry;
  const names = useDayNames();
  const { box, button } = useLoad({ entry, from: day, name: titleOf(node, row) });
  const brief = [titleOf(node, row), ...node.details.map((at) => row.cells[at])].filter(Boolean).join(" · ");
  return (
    <div
      className={`entry day-entry ${look === "month" ? "thin" : ""} ${isSurplus ? "surplus" : ""}`}
      title={look === "month" ? brief : undefined}
      data-hue={colourOf(node, entry)}
      data-from-before={entry.first < day || undefined}
      data-goes-on={day < entry.last || undefined}
      {...box}
    >
      <Opener node={node} row={row} tabIndex={tabIndex} onClick={() => onOpen(entry)} {...button}>
        {entry.time && entry.first === day && <span className="faint digits">{names.time(entry.time)} </span>}
      </Opener>
      {look !== "month" && <Details node={node} row={row} most={3} />}
    </div>
  );
}

export function Ghost({ node, entry }: { node: CalendarNode; entry: RowEntry }) {
  return (
    <div className="entry day-entry thin" data-hue={colourOf(node, entry)}>
      <Name node={node} row={entry.row} />
    </div>
  );
}

/** Everything on one day. */
export function DayDialog({ id, day, onClose }: { id: string; day: string; onClose: () => void }) {
  const { target, path } = usePage();
  const title = useDayNames().whole(day);
  const query = useAnswer("collection", { ...target, path, id, wanted: { ...AT_FIRST, day, span: "day" } });
  return (
    <Dialog title={title} onClose={onClose} bare>
      <div className="entry-record">
        <header className="line">
          <h3 className="grow">{title}</h3>
          <IconButton label="Close" icon={X} onClick={onClose} />
        </header>
        <Answered query={query}>{(node) => node.type === "calendar" && <WholeDay node={node} />}</Answered>
      </div>
    </Dialog>
  );
}

function WholeDay({ node }: { node: CalendarNode }) {
  const { open, opened } = useOpening(node, node.entries);
  const names = useDayNames();
  const unsent = node.total - node.entries.length;
  return (
    <div className="whole-day">
      {node.entries.map((entry) => (
        <div
          key={entry.key}
          className="entry day-entry"
          data-hue={colourOf(node, entry)}
          data-tone={entry.row.tone ?? undefined}
        >
          <Opener node={node} row={entry.row} onClick={() => open(entry)}>
            {entry.time && <span className="faint digits">{names.time(entry.time)} </span>}
          </Opener>
          <Details node={node} row={entry.row} most={3} />
        </div>
      ))}
      {node.total === 0 && <p className="soft">{node.empty}</p>}
      {unsent > 0 && <p className="faint">{unsent} more do not show here.</p>}
      {opened}
    </div>
  );
}
