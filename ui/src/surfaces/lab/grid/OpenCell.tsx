// The selected cell: its figures against the baseline's, its checks, its runs, and the evidence of one of them.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { Fragment, type MouseEvent, useState } from "react";
import type { LabCell, LabGrid, LabMeasure } from "../../../api/bindings";
import { ask } from "../../../api/hooks";
import { IconButton } from "../../../kit/Button";
import { figure } from "../../../kit/locale";
import { withoutAmount } from "../../costs/money";
import { Evidence } from "./Evidence";
import { Graded } from "./Graded";
import { focusGrid } from "./Grid";
import { RunList } from "./RunList";
import { isAt, type RunPlace } from "./selection";
import { useRuns } from "./useRuns";
import { MEASURES, passedOf, rangeOf, TallyStatus } from "./words";

type Props = {
  experiment: number;
  grid: LabGrid;
  cell: LabCell;
  run?: RunPlace;
  onSelect: (run: RunPlace) => void;
  onClose: () => void;
};

export function OpenCell({ experiment, grid, cell, run, onSelect, onClose }: Props) {
  const of = { experiment, variant: cell.variant, model: cell.model };
  const gravest = useRuns(of, 0).at(0);
  const shown = run ?? gravest;
  const evidence = useQuery({
    ...ask("lab_evidence", { ...of, input: shown?.input ?? 0, repeat: shown?.repeat ?? 1 }),
    enabled: !!shown,
    placeholderData: keepPreviousData,
  });
  // A run that the address names may lie anywhere in the list, and below the window's edge.
  const [addressed] = useState(run);
  const row = evidence.data && isAt(evidence.data.run, addressed) ? evidence.data.row : undefined;
  const close = (event: MouseEvent) => {
    focusGrid(event.currentTarget);
    onClose();
  };
  return (
    <div className="stack lab-cell">
      <header className="line">
        <h2 className="grow clip">
          {cell.variant} <span className="soft">on</span> {cell.model}
        </h2>
        <IconButton label="Close the cell" icon={X} onClick={close} />
      </header>
      {cell.answered > 0 && <Figures cell={cell} />}
      {cell.answered > 0 && grid.checks.length > 0 && <Checks grid={grid} cell={cell} />}
      <RunList of={of} total={cell.runs} selected={shown} opensAt={row} onSelect={onSelect} />
      {shown && <Evidence answer={evidence} experiment={experiment} />}
    </div>
  );
}

function Figures({ cell }: { cell: LabCell }) {
  const spreads = { pass_rate: cell.passRate, cost: withoutAmount(cell.cost) ? null : cell.runCost, time: cell.time };
  return (
    <dl className="setup digits">
      {(Object.keys(spreads) as LabMeasure[]).map((measure) => {
        const [spread, { label, spell }] = [spreads[measure], MEASURES[measure]];
        const difference = cell.differences.find((difference) => difference.measure === measure);
        return (
          spread && (
            <Fragment key={measure}>
              <dt>{label}</dt>
              <dd>
                {spell(spread.mean)}{" "}
                <span className="faint">
                  {measure === "cost" && cell.cost.estimated > 0 && "estimated, "}
                  {rangeOf(measure, spread)}
                </span>
                {difference && (
                  <p className="lab-finding" data-finding={difference.finding}>
                    {/* What is looked for is in the checks, so noise in the rest needs only its name. */}
                    {measure !== "pass_rate" && difference.finding === "noise"
                      ? "Too close to the baseline's to tell from noise."
                      : difference.sentence}
                  </p>
                )}
              </dd>
            </Fragment>
          )
        );
      })}
    </dl>
  );
}

function Checks({ grid, cell }: { grid: LabGrid; cell: LabCell }) {
  const baseline = grid.cells.find(({ model }) => model === cell.model);
  const beside = baseline !== cell && baseline?.answered ? baseline.checks : undefined;
  return (
    <div className="card">
      <table className="ruled digits lab-checks" aria-label="Checks">
        <thead>
          <tr>
            <th scope="col">Check</th>
            <th scope="col">Passed</th>
            {beside && <th scope="col">Baseline</th>}
            <th scope="col">Status</th>
          </tr>
        </thead>
        <tbody>
          {grid.checks.map(({ name, grader }, at) => {
            const [tally, theirs] = [cell.checks[at], beside?.[at]];
            return (
              tally && (
                <tr key={name}>
                  <th scope="row">
                    {name} <Graded by={grader} />
                  </th>
                  <td>
                    {passedOf(tally)}
                    {tally.notRun > 0 && <p className="faint">{figure(tally.notRun)} not run</p>}
                  </td>
                  {theirs && <td className="soft">{passedOf(theirs)}</td>}
                  <td>
                    <TallyStatus tally={tally} />
                  </td>
                </tr>
              )
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
