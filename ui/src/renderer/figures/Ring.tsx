// A pie chart. Its list gives every figure, those with no slice too.

import { Pie, PieChart, Tooltip } from "recharts";
import type { Chart } from "../../api/bindings";
import { usePage } from "../page";
import { colour, Hint, Key } from "./keys";
import { Leading } from "./Leading";

export function Ring({ chart }: { chart: Chart }) {
  const percent = new Intl.NumberFormat(usePage().locale, { style: "percent" });
  const [series] = chart.series;
  const slices = chart.labels.map((label, index) => ({
    label,
    index,
    share: chart.shares[index] ?? 0,
    fill: colour(index),
  }));
  return (
    <div className="ring">
      <div aria-hidden>
        <Leading>
          <PieChart width={168} height={168} accessibilityLayer={false}>
            <Pie
              data={slices}
              dataKey="share"
              nameKey="label"
              innerRadius="64%"
              outerRadius="100%"
              startAngle={90}
              endAngle={-270}
              stroke="var(--canvas)"
              strokeWidth={2}
              rootTabIndex={-1}
              isAnimationActive={false}
            />
            <Tooltip
              isAnimationActive={false}
              content={({ payload }) => {
                const slice: (typeof slices)[number] | undefined = payload[0]?.payload;
                return (
                  slice && (
                    <Hint label={slice.label} link={chart.links[slice.index]}>
                      <Key index={slice.index} name={percent.format(slice.share)}>
                        {series?.texts[slice.index]}
                      </Key>
                    </Hint>
                  )
                );
              }}
            />
          </PieChart>
        </Leading>
      </div>
      <ul>
        {slices.map(({ label, index, share }) => (
          <Key key={index} index={share > 0 ? index : undefined} name={label} link={chart.links[index]}>
            {series?.texts[index]} <span className="faint ring-share">{share > 0 && percent.format(share)}</span>
          </Key>
        ))}
      </ul>
    </div>
  );
}
