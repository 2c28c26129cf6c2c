// A scatter chart. All its points are one series to the drawing, so the arrow keys go through them from left to right.

import { CartesianGrid, Scatter as Points, ScatterChart, Tooltip, XAxis, YAxis } from "recharts";
import type { Chart, Scatter } from "../../api/bindings";
import { usePage } from "../page";
import { dateTicks } from "./dates";
import { AXIS, colour, Hint, Key, MARGIN, useNumberAxis } from "./keys";

type Dot = { index: number; series: number; x: number | null; y: number | null };

const CROWDED = 300;
const TITLE = { fill: "var(--text-soft)", fontSize: 11, textAnchor: "middle" } as const;

export function Dots({ chart, scatter, about }: { chart: Chart; scatter: Scatter; about: string }) {
  const { locale } = usePage();
  const dots = scatter.x.values.map((x, index): Dot => {
    const series = chart.series.findIndex(({ values }) => values[index] !== null);
    return { index, series, x, y: chart.series[series]?.values[index] ?? null };
  });
  const across = useNumberAxis(
    scatter.kind,
    dots.map(({ x }) => x ?? 0),
  );
  const up = useNumberAxis(
    chart.kind,
    dots.map(({ y }) => y ?? 0),
  );
  const dates = scatter.kind.startsWith("date") && dateTicks(dots[0]?.x ?? 0, dots.at(-1)?.x ?? 0, locale);
  return (
    <ScatterChart responsive className="plot dots" aria-label={about} margin={MARGIN}>
      <CartesianGrid stroke="var(--line)" />
      <XAxis
        {...(dates ? { ...AXIS, type: "number", ...dates } : across)}
        dataKey="x"
        height={40}
        padding={{ left: 10, right: 10 }}
        label={{ ...TITLE, value: scatter.x.name, position: "insideBottom" }}
      />
      <YAxis
        {...up}
        dataKey="y"
        width="auto"
        label={{ ...TITLE, value: scatter.yName, angle: -90, position: "insideLeft", offset: 12 }}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--line-strong)" }}
        content={({ payload }) => {
          const dot: Dot | undefined = payload[0]?.payload;
          const series = dot && chart.series[dot.series];
          return (
            series && (
              <Hint label={chart.labels[dot.index]} link={chart.links[dot.index]}>
                {scatter.labelled && <Key name={scatter.x.name}>{scatter.x.texts[dot.index]}</Key>}
                <Key index={dot.series} name={series.name}>
                  {series.texts[dot.index]}
                </Key>
              </Hint>
            )
          );
        }}
      />
      <Points
        data={dots}
        isAnimationActive={false}
        shape={({ cx, cy, payload }) => (
          <circle
            cx={cx}
            cy={cy}
            r={dots.length > CROWDED ? 2.5 : 4}
            fill={colour(payload.series)}
            fillOpacity={0.75}
          />
        )}
      />
    </ScatterChart>
  );
}
