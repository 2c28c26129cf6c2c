// A date or time, typed as the person writes it or picked from a calendar. The host reads it, and says how it is spelt.

import "./fields.css";
import { Calendar, ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { DateReading } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import type { Control } from "../../kit/fields";
import { Floating } from "../../kit/Picker";
import { usePage } from "../page";
import { addMonths, dateOf, dayAfterKey, weeksAround } from "./days";

type Props = { control: Control; kind: "date" | "datetime" | "time"; value: string; onChange: (value: string) => void };

export function DateInput({ control, kind, value, onChange }: Props) {
  const [box, input] = [useRef<HTMLSpanElement>(null), useRef<HTMLInputElement>(null)];
  const asked = { ...usePage().target, kind };
  const hasDay = kind !== "time";
  const pattern = useAnswer("read_date", { ...asked, typed: "" }).data?.pattern;
  const [shown, show] = useState<DateReading | null>(null);
  const latest = useRef({ value, onChange });
  latest.current = { value, onChange };

  // If the host cannot say, the text stays as it is, and saving tells why.
  const read = (typed: string, then: (reading: DateReading) => void) =>
    void command("read_date", { ...asked, typed }).then(then, () => {});
  const respell = (typed: string) =>
    read(typed, ({ text }) => {
      if (input.current && latest.current.value === typed && text !== typed) latest.current.onChange(text);
    });
  const pick = (day: string) => {
    const typed = day && kind === "datetime" ? day + (shown?.iso ?? shown?.now)?.slice(10) : day;
    onChange(typed);
    respell(typed);
    show(null);
    input.current?.focus();
  };
  return (
    <span ref={box} className="input line date-input" aria-invalid={control["aria-invalid"]}>
      <input
        {...control}
        ref={input}
        className="grow digits"
        size={1}
        autoComplete="off"
        aria-keyshortcuts={hasDay ? "ArrowDown" : undefined}
        placeholder={pattern && { date: pattern, datetime: `${pattern} hh:mm`, time: "hh:mm" }[kind]}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onBlur={() => value && respell(value)}
        onKeyDown={(event) => {
          if (!hasDay || event.key !== "ArrowDown") return;
          event.preventDefault();
          read(value, show);
        }}
      />
      {hasDay && (
        <IconButton
          label="Choose a day"
          icon={Calendar}
          tabIndex={-1}
          aria-keyshortcuts="ArrowDown"
          aria-haspopup="dialog"
          aria-expanded={!!shown}
          onClick={() => (shown ? show(null) : read(value, show))}
        />
      )}
      {shown && box.current && (
        <Floating
          anchor={box.current}
          label="Choose a day"
          className="day-picker"
          onClose={() => show(null)}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onEscapeKeyDown={() => input.current?.focus()}
          // A cell's editor would take Enter and Tab for its own.
          onKeyDown={(event) => event.stopPropagation()}
        >
          <Month chosen={shown.iso?.slice(0, 10)} today={shown.now.slice(0, 10)} onPick={pick} />
        </Floating>
      )}
    </span>
  );
}

function Month({ chosen, today, onPick }: { chosen?: string; today: string; onPick: (day: string) => void }) {
  const { locale, weekStart } = usePage();
  // A new object at each key, so that the focus follows the keys but stays on a pressed arrow.
  const [cursor, setCursor] = useState({ day: chosen ?? today, focus: true });
  const current = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (cursor.focus) current.current?.focus({ preventScroll: true });
  }, [cursor]);
  const name = (day: string, options: Intl.DateTimeFormatOptions) =>
    dateOf(day).toLocaleDateString(locale, { ...options, timeZone: "UTC", calendar: "gregory" });
  const turn = (months: number) => setCursor({ day: addMonths(cursor.day, months), focus: false });
  const onKeyDown = (event: KeyboardEvent) => {
    const day = dayAfterKey(cursor.day, event.key, event.shiftKey, weekStart);
    if (!day) return;
    event.preventDefault();
    setCursor({ day, focus: true });
  };
  const weeks = weeksAround(cursor.day, weekStart);
  const month = name(cursor.day, { month: "long", year: "numeric" });
  return (
    <>
      <header className="line">
        <strong className="grow" aria-live="polite">
          {month}
        </strong>
        <IconButton label="Previous month" icon={ChevronLeft} onClick={() => turn(-1)} />
        <IconButton label="Next month" icon={ChevronRight} onClick={() => turn(1)} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a calendar is a table whose days the arrow keys walk */}
      <table role="grid" aria-label={month}>
        <thead>
          <tr>
            {weeks[0]?.map((day) => (
              <th key={day} scope="col" abbr={name(day, { weekday: "long" })}>
                {name(day, { weekday: "narrow" })}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {weeks.map((week) => (
            <tr key={week[0]}>
              {week.map((day) => (
                <td key={day}>
                  <button
                    ref={day === cursor.day ? current : undefined}
                    type="button"
                    tabIndex={day === cursor.day ? 0 : -1}
                    aria-label={name(day, { dateStyle: "full" })}
                    aria-pressed={day === chosen}
                    aria-current={day === today ? "date" : undefined}
                    data-outside={day.slice(0, 7) !== cursor.day.slice(0, 7)}
                    onKeyDown={onKeyDown}
                    onClick={() => onPick(day)}
                  >
                    {Number(day.slice(8))}
                  </button>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <footer className="line">
        <Button look="quiet" onClick={() => onPick(today)}>
          Today
        </Button>
        <Button look="quiet" onClick={() => onPick("")}>
          Clear
        </Button>
      </footer>
    </>
  );
}
