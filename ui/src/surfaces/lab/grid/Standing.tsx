// The line above the grid: the batch's progress, or what the results come to.

import type { LabGrid } from "../../../api/bindings";
import { Status } from "../../../kit/Status";
import { counted } from "../../../kit/words";
import { CostText } from "../../costs/CostText";
import { grouped } from "./words";

export function Standing({ grid, hasResults }: { grid: LabGrid; hasResults: boolean }) {
  const { batch, runs, lacking, cost } = grid;
  const isOutdated = grid.cells.some(({ outdated }) => outdated > 0);
  return (
    <header className="line lab-standing">
      <h2>Results</h2>
      {batch?.state === "running" ? (
        <>
          <progress className="grow" max={batch.total || 1} value={batch.done} aria-label="Runs done" />
          <span className="faint digits">
            {grouped(batch.done)} of {counted(batch.total, "run")}
          </span>
        </>
      ) : (
        <span className="grow clip faint digits">
          {hasResults || isOutdated
            ? `${lacking > 0 ? `${grouped(runs - lacking)} of ` : ""}${counted(runs, "run")}`
            : "Nothing has run yet"}
        </span>
      )}
      {cost.calls > 0 && (
        <span className="faint lab-spent">
          Cost: <CostText cost={cost} />
        </span>
      )}
      <span className="line" role="status">
        {batch?.state === "running" && <Status is="running" />}
        {batch?.state === "stopped" && lacking > 0 && <Status is="off">Stopped</Status>}
        {batch?.state === "finished" && lacking === 0 && <Status is="info">Finished</Status>}
      </span>
    </header>
  );
}
