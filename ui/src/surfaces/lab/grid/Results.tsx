// An experiment's results: how its batch stands, the grid, and the open cell.

import "./grid.css";
import { useAnswer } from "../../../api/hooks";
import { Answered } from "../../../kit/states";
import { Grid } from "./Grid";
import { OpenCell } from "./OpenCell";
import { Setbacks } from "./Setbacks";
import { Standing } from "./Standing";
import { select, selectionIn } from "./selection";

export function Results({ experiment, query }: { experiment: number; query?: string }) {
  return (
    <section className="stack lab-results" aria-label="Results">
      <Answered query={useAnswer("lab_grid", { experiment })}>
        {(grid) => {
          const { cell, run } = selectionIn(grid, query);
          const hasResults = grid.cells.some(({ answered, unanswered }) => answered + unanswered > 0);
          return (
            <>
              <Standing grid={grid} hasResults={hasResults} />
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
