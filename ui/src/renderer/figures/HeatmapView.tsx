// Weeks side by side, with each day shaded. The arrow keys go from day to day.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid takes the keys
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell

import "./figures.css";
import { type KeyboardEvent, useId, useState } from "react";
import type { HeatmapNode } from "../../api/bindings";
import { DAY } from "../form/days";
import { usePage } from "../page";
import { spelling } from "./dates";
import { useFollow } from "./Leading";

const WEEKDAYS = [0, 1, 2, 3, 4, 5, 6];
const SHADES = [0, 1, 2, 3, 4];
const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -7,
  ArrowRight: 7,
  PageUp: -28,
  PageDown: 28,
  Home: -Infinity,
  End: Infinity,
};
/** A month with fewer weeks in view has no room for its name. */
const NAME_WIDTH = 3;

export function HeatmapView({ node }: { node: HeatmapNode }) {
  const { locale } = usePage();
  const id = useId();
  const follow = useFollow();
  const today = node.days.length - 1;
  const [pointed, point] = useState<number | null>(null);
  const [focused, focus] = useState<number | null>(null);
  const date = (day: number) => Date.parse(node.first) + day * DAY;
  const [weekday, month] = [spelling(locale, { weekday: "short" }), spelling(locale, { month: "short" })];
  const whole = spelling(locale, { weekday: "short", day: "numeric", month: "short", year: "numeric" });
  const reading = (day: number) => `${whole(date(day))}: ${node.days[day]?.text ?? "nothing"}`;

  const weeks = Array.from({ length: Math.floor(today / 7) + 1 }, (_, week) => week * 7);
  const months = weeks.map((day) => month(date(Math.min(day + 6, today))));
  const isNamed = (at: number) =>
    months[at] !== months[at - 1] && (months[at + NAME_WIDTH - 1] ?? months.at(-1)) === months[at];
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") follow(node.days[pointed ?? focused ?? today]?.link);
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    point(null);
    focus(Math.max(0, Math.min(today, (focused ?? today) + step)));
  };
  const read = pointed ?? focused;
  return (
    <figure className="card figure heatmap">
      {node.title && <h2>{node.title}</h2>}
      <div
        className="heatmap-days"
        role="grid"
        aria-label={`${node.title ?? "Days"}. ${node.summary}${node.days.some((day) => day?.link) ? ". Enter opens a day." : ""}`}
        aria-activedescendant={focused === null ? undefined : `${id}-${focused}`}
        tabIndex={0}
        style={{ gridTemplateColumns: `auto repeat(${weeks.length}, minmax(0, 20px))` }}
        onKeyDown={onKeyDown}
        onFocus={() => focus(pointed ?? today)}
        onBlur={() => focus(null)}
        onPointerLeave={() => point(null)}
      >
        <div aria-hidden>
          <span />
          {months.map((name, at) => (
            <span key={at}>{isNamed(at) && name}</span>
          ))}
        </div>
        {WEEKDAYS.map((row) => (
          <div key={row} role="row">
            <span className="heatmap-weekday" aria-hidden>
              {row % 2 === 0 && weekday(date(row))}
            </span>
            {weeks
              .map((start) => start + row)
              .filter((day) => day <= today)
              .map((day) => (
                <span
                  key={day}
                  id={`${id}-${day}`}
                  role="gridcell"
                  aria-label={reading(day)}
                  aria-current={day === today ? "date" : undefined}
                  data-shade={node.days[day]?.shade ?? 0}
                  data-read={day === read || undefined}
                  data-link={node.days[day]?.link ?? undefined}
                  onClick={() => follow(node.days[day]?.link)}
                  onPointerMove={() => point(day)}
                />
              ))}
          </div>
        ))}
      </div>
      <figcaption className="line faint">
        <span className="grow clip">{read === null ? node.summary : reading(read)}</span>
        <span className="line heatmap-legend" aria-hidden>
          Less
          {SHADES.map((shade) => (
            <span key={shade} data-shade={shade} />
          ))}
          More
        </span>
      </figcaption>
    </figure>
  );
}
