// What a cell of the grid shows: checks passed with their spread, cost and time, and how it compares.

import type { LabCell, LabDifference, LabSpread } from "../../../api/bindings";
import { lasting } from "../../../kit/time";
import { counted } from "../../../kit/words";
import { explained } from "../../costs/CostText";
import { dollars, withoutAmount } from "../../costs/money";
import { CellStatus, FINDINGS, passedOf, rangeOf, shareInWords } from "./words";

export function CellFace({ cell, isBatchRunning }: { cell: LabCell; isBatchRunning: boolean }) {
  const { passRate, time, runs, answered, unanswered, differences } = cell;
  const status = <CellStatus cell={cell} awaited={isBatchRunning && cell.lacking > unanswered} />;
  const difference = differences.find(({ measure }) => measure === "pass_rate");
  const perRun = withoutAmount(cell.cost) ?? (cell.runCost && dollars(cell.runCost.mean));
  const shortfall = [
    unanswered > 0 && `${counted(unanswered, "run")} unanswered`,
    answered + unanswered < runs && `${counted(runs - answered - unanswered, "run")} to go`,
  ];
  return (
    <div className="lab-face digits">
      <div className="line">
        {passRate && <strong className="grow">{shareInWords(passRate.mean)}</strong>}
        {status}
      </div>
      {passRate && (
        <>
          <Range spread={passRate} />
          <p className="soft">{passedOf(cell.tally)} checks passed</p>
        </>
      )}
      {time && (
        <p className="faint" title={explained(cell.cost)}>
          {[perRun, `${lasting(time.mean)} a run`].filter(Boolean).join(" · ")}
        </p>
      )}
      {shortfall.map(
        (words) =>
          words && (
            <p key={words} className="faint">
              {words}
            </p>
          ),
      )}
      {difference && <Finding difference={difference} />}
    </div>
  );
}

/** The mean as a dot and the repeats as a band, on a line from none to all. */
function Range({ spread }: { spread: LabSpread }) {
  const { mean, low, high, repeats } = spread;
  const [from, to] = [shareInWords(low), shareInWords(high)];
  return (
    <div className="line lab-spread" title={rangeOf("pass_rate", spread)}>
      <div className="grow lab-range" aria-hidden>
        <span style={{ left: `${low * 100}%`, right: `${(1 - high) * 100}%` }} />
        <span style={{ left: `${mean * 100}%` }} />
      </div>
      <span className="faint">{repeats > 1 && (from === to ? "steady" : `${from.slice(0, -1)}–${to}`)}</span>
    </div>
  );
}

function Finding({ difference: { finding, sentence } }: { difference: LabDifference }) {
  const { word, icon: Icon } = FINDINGS[finding];
  return (
    <p className="line lab-finding" data-finding={finding} title={sentence}>
      <Icon />
      {word}
    </p>
  );
}
