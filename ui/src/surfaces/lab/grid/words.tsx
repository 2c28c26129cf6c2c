// How results are put to the person. What was not run never has the colour or the glyph of a fail.

import { Equal, EqualApproximately, type LucideIcon, TrendingDown, TrendingUp } from "lucide-react";
import type { CheckOutcome, LabCell, LabFinding, LabMeasure, LabSpread, LabTally } from "../../../api/bindings";
import { figure, percent } from "../../../kit/locale";
import { Status } from "../../../kit/Status";
import { lasting } from "../../../kit/time";
import { dollars } from "../../costs/money";

export const total = (cells: LabCell[], count: "answered" | "unanswered" | "outdated") =>
  cells.reduce((sum, cell) => sum + cell[count], 0);

/** Only all is 100%, and only none is 0%. */
export const shareInWords = (rate: number) =>
  percent(rate > 0 && rate < 1 ? Math.min(0.99, Math.max(0.01, rate)) : rate);

export const MEASURES: Record<LabMeasure, { label: string; spell: (value: number) => string }> = {
  pass_rate: { label: "Checks passed", spell: shareInWords },
  cost: { label: "Cost of a run", spell: dollars },
  time: { label: "Time of a run", spell: lasting },
};

export const FINDINGS: Record<LabFinding, { word: string; icon: LucideIcon }> = {
  better: { word: "Better, beyond noise", icon: TrendingUp },
  worse: { word: "Worse, beyond noise", icon: TrendingDown },
  noise: { word: "Could be noise", icon: EqualApproximately },
  same: { word: "Same as the baseline", icon: Equal },
};

/** From the lowest repeat to the highest. */
export function rangeOf(measure: LabMeasure, { low, high, repeats }: LabSpread): string {
  if (repeats < 2) return "no spread yet";
  const [from, to] = [low, high].map(MEASURES[measure].spell);
  return from === to ? `alike over ${repeats} repeats` : `${from} to ${to} over ${repeats} repeats`;
}

export const passedOf = ({ passed, failed }: LabTally) => `${figure(passed)} of ${figure(passed + failed)}`;

export function Outcome({ is }: { is: CheckOutcome | null }) {
  return is === "pass" ? <Status is="ok">Pass</Status> : <Status is={is ?? "not_run"} />;
}

export function TallyStatus({ tally }: { tally: LabTally }) {
  return <Outcome is={tally.failed > 0 ? "fail" : tally.notRun > 0 || tally.passed === 0 ? "not_run" : "pass"} />;
}

/** `awaited` is for a cell that the batch under way will come to. */
export function CellStatus({ cell, awaited }: { cell: LabCell; awaited: boolean }) {
  const { tally, answered, lacking } = cell;
  if (cell.running > 0 || (awaited && answered > 0)) return <Status is="running" />;
  if (awaited) return <Status is="not_run">Queued</Status>;
  if (tally.failed > 0) return <Status is="fail">{figure(tally.failed)} failed</Status>;
  if (answered === 0) return cell.outdated > 0 ? <Status is="warn">Outdated</Status> : <Status is="not_run" />;
  if (lacking > 0 || tally.notRun > 0) return <Status is="not_run">Partly run</Status>;
  return <Status is="ok">{tally.passed > 0 ? "Pass" : "Answered"}</Status>;
}
