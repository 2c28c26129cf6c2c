// An experiment's results: how its batch stands, the grid, and the open cell.

import "./grid.css";
import { useQuery } from "@tanstack/react-query";
import { ask, useAnswer } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Notice } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { openSetUp } from "../query";
import { Grid } from "./Grid";
import { OpenCell } from "./OpenCell";
import { Setbacks } from "./Setbacks";
import { Standing } from "./Standing";
import { select, selectionIn } from "./selection";

/** While the files have a problem: the batch as it stands now, over the grid as it was last read. */
export function LastResults({ experiment }: { experiment: number }) {
  const grid = useQuery({ ...ask("lab_grid", { experiment }), enabled: false }).data;
  const batch = useAnswer("lab_batch", { experiment }).data;
  return (
    <section className="stack lab-results" aria-label="Results">
      <Standing batch={batch} />
      {grid && (
        <div inert>
          <Grid grid={{ ...grid, batch: batch ?? null }} onSelect={() => {}} />
        </div>
      )}
      <p className="faint">
        {batch?.state === "running" && "The batch goes on with the text that it began with. "}
        Every result is kept, and can be opened once the problem is mended.
      </p>
    </section>
  );
}

export function Results({ experiment, query }: { experiment: number; query?: string }) {
  const answer = useAnswer("lab_grid", { experiment });
  // The file is sound, so this is of a stand-in or its fixtures.
  if (answer.error)
    return (
      <>
        <Notice is="fail" word="Cannot run" actions={<Button onClick={() => openSetUp("tools")}>Set up</Button>}>
          {answer.error.message}
        </Notice>
        <LastResults experiment={experiment} />
      </>
    );
  return (
    <section className="stack lab-results" aria-label="Results">
      <Answered query={answer}>
        {(grid) => {
          const { cell, run } = selectionIn(grid, query);
          const hasResults = grid.cells.some(({ answered, unanswered }) => answered + unanswered > 0);
          return (
            <>
              <Standing grid={grid} batch={grid.batch} />
              <Setbacks experiment={experiment} grid={grid} />
              <Grid grid={grid} selected={cell} onSelect={(cell) => select(experiment, query, cell)} />
              {cell ? (
                <OpenCell
                  key={`${cell.variant} ${cell.model}`}
                  experiment={experiment}
                  grid={grid}
                  cell={cell}
                  run={run}
                  onSelect={(run) => select(experiment, query, cell, run)}
                  onClose={() => select(experiment, query, null)}
                />
              ) : (
                <p className="faint">
                  {hasResults
                    ? "Select a cell to see its checks, its runs and their evidence."
                    : "Run shows an estimate first, and sends nothing until you agree. Each repeat is a real call."}
                </p>
              )}
            </>
          );
        }}
      </Answered>
    </section>
  );
}
