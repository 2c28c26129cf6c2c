// A chart's frame, which swaps the drawing for its figures as a table.

import "./figures/figures.css";
import { ChartNoAxesColumn, Table2 } from "lucide-react";
import type { Chart } from "../api/bindings";
import { IconButton } from "../kit/Button";
import { Empty } from "../kit/states";
import { Dots } from "./figures/Dots";
import { FigureTable } from "./figures/FigureTable";
import { Key } from "./figures/keys";
import { Leading } from "./figures/Leading";
import { Plot } from "./figures/Plot";
import { Ring } from "./figures/Ring";
import { usePage, usePageState } from "./page";

export function ChartView({ chart }: { chart: Chart }) {
  const [asTable, setAsTable] = usePageState(`chart ${chart.id}`, false);
  const { onPaper } = usePage();
  const name = chart.title ?? chart.series.map((series) => series.name).join(", ");
  const isEmpty = chart.labels.length === 0;
  return (
    <figure className="card chart figure" aria-label={name}>
      <div className="line figure-head">
        <div className="grow">{chart.title && <h2>{chart.title}</h2>}</div>
        {!isEmpty && !onPaper && (
          <IconButton
            label={asTable ? "Show as a chart" : "Show as a table"}
            icon={asTable ? ChartNoAxesColumn : Table2}
            onClick={() => setAsTable(!asTable)}
          />
        )}
      </div>
      {isEmpty ? (
        <Empty icon={ChartNoAxesColumn} title={chart.empty} />
      ) : asTable ? (
        <Figures chart={chart} name={name} />
      ) : (
        <Drawing chart={chart} name={name} />
      )}
      {chart.note && <p className="faint">{chart.note}</p>}
    </figure>
  );
}

function Drawing({ chart, name }: { chart: Chart; name: string }) {
  if (chart.shape === "pie") return <Ring chart={chart} />;
  const opens = [chart, ...chart.series].some(({ links }) => links.some(Boolean));
  const about = `${name}. The arrow keys read each point${opens ? ", and Enter opens it" : ""}.`;
  const drawing = chart.scatter ? (
    <Dots chart={chart} scatter={chart.scatter} about={about} />
  ) : (
    <Plot chart={chart} about={about} />
  );
  return (
    <>
      {opens ? <Leading>{drawing}</Leading> : drawing}
      {chart.series.length > 1 && (
        <ul className="line wrap legend">
          {chart.series.map(({ name }, index) => (
            <Key key={index} index={index} name={name} />
          ))}
        </ul>
      )}
    </>
  );
}

function Figures({ chart, name }: { chart: Chart; name: string }) {
  const columns = chart.scatter?.labelled ? [chart.scatter.x, ...chart.series] : chart.series;
  return (
    <FigureTable
      links={[[], ...chart.links.map((link, at) => [link, ...columns.map(({ links }) => links[at] ?? null)])]}
      name={name}
      header={[chart.heading, ...columns.map(({ name }) => name)]}
      lines={chart.labels.map((label, at) => [label, ...columns.map(({ texts }) => texts[at] ?? "")])}
    />
  );
}
