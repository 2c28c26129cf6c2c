// Bars, lines and areas.

import { Area, Bar, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { Chart } from "../../api/bindings";
import { usePage } from "../page";
import { dateTicks } from "./dates";
import { AXIS, colour, Hint, Key, MARGIN, useNumberAxis } from "./keys";
import { useFollow } from "./Leading";

type Point = { index: number };

const MOST_DOTS = 40;
const LONGEST_NAME = 22;

export function Plot({ chart, about }: { chart: Chart; about: string }) {
  const { shape, stacked, horizontal, labels, series, moments } = chart;
  const { locale } = usePage();
  const follow = useFollow();
  const values = series.flatMap(({ values }) => values.filter((value) => value !== null));
  const pile = (at: number, side: typeof Math.max) =>
    series.reduce((sum, { values }) => sum + side(0, values[at] ?? 0), 0);
  const reached = stacked ? labels.flatMap((_, at) => [pile(at, Math.min), pile(at, Math.max)]) : values;
  // A bar's length is its value, but a line is there to show change.
  const axis = useNumberAxis(chart.kind, shape === "line" ? reached : [0, ...reached]);
  const [below, above] = [values.some((value) => value < 0), values.some((value) => value > 0)];
  // Spending is below zero in a bank's export, and more of it should still be a longer bar.
  const numbers = { ...axis, reversed: below && !above && shape !== "line" };
  // Two labels may be the same, so each is known by its place.
  const names = { ...AXIS, type: "category", dataKey: "index" } as const;
  const label = (index: number) => labels[index] ?? "";
  const shortLabel = (index: number) => {
    const letters = [...label(index).replaceAll(" ", "\u00a0")];
    return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : letters.join("");
  };
  // A week between two readings is wider than a day.
  const dates = moments.length > 1 && dateTicks(moments[0] ?? 0, moments.at(-1) ?? 0, locale);
  const band = stacked ? 24 : 10 + 14 * series.length;
  return (
    <ComposedChart
      responsive
      className="plot"
      style={horizontal ? { height: Math.max(200, 32 + labels.length * band) } : undefined}
      aria-label={about}
      layout={horizontal ? "vertical" : "horizontal"}
      stackOffset="sign"
      barGap={2}
      data={labels.map((_, index) => ({ index, moment: moments[index] }))}
      margin={MARGIN}
    >
      <CartesianGrid vertical={horizontal} horizontal={!horizontal} stroke="var(--line)" />
      {horizontal ? (
        <XAxis {...numbers} height={24} minTickGap={12} interval="equidistantPreserveStart" />
      ) : (
        <XAxis
          {...(dates ? { ...AXIS, ...dates, type: "number", dataKey: "moment" } : { ...names, tickFormatter: label })}
          height={24}
          minTickGap={12}
          interval="equidistantPreserveStart"
          padding={shape === "bar" ? undefined : { left: 24, right: 24 }}
        />
      )}
      {horizontal ? (
        <YAxis {...names} tickFormatter={shortLabel} width="auto" interval={0} />
      ) : (
        <YAxis {...numbers} width="auto" />
      )}
      {below && above && <ReferenceLine {...(horizontal ? { x: 0 } : { y: 0 })} stroke="var(--text-faint)" />}
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--line-strong)" }}
        content={({ payload }) => {
          const point: Point | undefined = payload[0]?.payload;
          return (
            point && (
              <Hint
                label={label(point.index)}
                link={chart.links[point.index] ?? series.map(({ links }) => links[point.index]).find(Boolean)}
              >
                {series.map(({ name, texts }, index) => (
                  <Key key={index} index={index} name={name}>
                    {texts[point.index] || "–"}
                  </Key>
                ))}
              </Hint>
            )
          );
        }}
      />
      {series.map(({ name, values, links }, index) => {
        const paint = colour(index);
        const shared = { name, dataKey: (point: Point) => values[point.index], isAnimationActive: false };
        const stackId = stacked ? "all" : undefined;
        if (shape === "bar") {
          return (
            <Bar
              key={index}
              {...shared}
              stackId={stackId}
              fill={paint}
              radius={stacked ? 0 : 2}
              maxBarSize={36}
              onClick={({ payload }, _, event) => {
                if (!links[payload.index]) return;
                event.stopPropagation();
                follow(links[payload.index]);
              }}
            />
          );
        }
        const line = {
          ...shared,
          connectNulls: true,
          stroke: paint,
          strokeWidth: 2,
          dot: labels.length <= (shape === "line" ? MOST_DOTS : 1) && { r: 2, fill: paint },
          activeDot: { r: 4, stroke: "var(--canvas)" },
        };
        return shape === "area" ? (
          <Area key={index} {...line} stackId={stackId} fill={paint} fillOpacity={stacked ? 0.45 : 0.16} />
        ) : (
          <Line key={index} {...line} />
        );
      })}
    </ComposedChart>
  );
}
