// The line above the grid: the batch's progress, or what the results come to.

import type { BatchProgress, LabGrid } from "../../../api/bindings";
import { figure } from "../../../kit/locale";
import { Status } from "../../../kit/Status";
import { counted } from "../../../kit/words";
import { CostText } from "../../costs/CostText";
import { total } from "./words";

/** An experiment whose files have a problem may have a batch and no grid. */
export function Standing({ grid, batch }: { grid?: LabGrid; batch?: BatchProgress | null }) {
  return (
    <header className="line lab-standing">
      <h2>Results</h2>
      {batch?.state === "running" ? (
        <>
          <progress className="grow" max={batch.total || 1} value={batch.done} aria-label="Runs done" />
          <span className="faint digits">
            {figure(batch.done)} of {counted(batch.total, "run")}
          </span>
        </>
      ) : (
        <span className="grow clip faint digits">{grid && extentOf(grid)}</span>
      )}
      {grid && grid.cost.calls > 0 && (
        <span className="faint">
          Cost: <CostText cost={grid.cost} />
        </span>
      )}
      <span className="line" role="status">
        {batch?.state === "running" && <Status is="running" />}
        {batch?.state === "stopped" && grid?.lacking !== 0 && <Status is="off">Stopped</Status>}
        {batch?.state === "finished" && grid?.lacking === 0 && <Status is="info">Finished</Status>}
      </span>
    </header>
  );
}

/** A run that was answered still lacks something if a check has not judged it. */
function extentOf({ cells, runs, lacking }: LabGrid) {
  const answered = total(cells, "answered");
  if (answered + total(cells, "unanswered") + total(cells, "outdated") === 0) return "Nothing has run yet";
  const made = `${answered < runs ? `${figure(answered)} of ` : ""}${counted(runs, "run")}`;
  const unchecked = lacking - (runs - answered);
  return unchecked > 0 ? `${made}, ${figure(unchecked)} with a check still to run` : made;
}
