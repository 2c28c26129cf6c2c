// Why the grid is not full: a model that may not be called or gives no answer, a spent budget, or an edit.

import type { LabCell, LabGrid } from "../../../api/bindings";
import { useAnswer } from "../../../api/hooks";
import { Notice } from "../../../kit/Status";
import { counted } from "../../../kit/words";
import { Open } from "../../today/Open";
import { Refusals } from "./Refusals";
import { total } from "./words";

export function Setbacks({
  experiment,
  grid: { batch, cells, models, lacking },
}: {
  experiment: number;
  grid: LabGrid;
}) {
  const routing = useAnswer("experiment", { experiment }).data?.routing ?? [];
  const outdated = batch?.state === "running" ? 0 : total(cells, "outdated");
  return (
    <>
      <Refusals routing={routing} />
      {batch?.state === "held" && lacking > 0 && (
        <Notice is="warn" word="Held" actions={<Open place={{ at: "costs" }} label="Open Costs" />}>
          {batch.reason}
        </Notice>
      )}
      {models.map((model) => (
        <Silent key={model} cells={cells.filter((cell) => cell.model === model)} />
      ))}
      {batch?.state === "failed" && lacking > 0 && (
        <Notice is="warn" word="Ended early">
          {batch.reason}
        </Notice>
      )}
      {outdated > 0 && (
        <Notice is="info" word="Edited">
          An edit has outdated {counted(outdated, "result")}. Run makes only what is lacking, and taking the edit back
          restores what was there.
        </Notice>
      )}
    </>
  );
}

/** `cells` are those of one model. */
function Silent({ cells }: { cells: LabCell[] }) {
  const first = cells.find(({ failure }) => failure !== null);
  if (!first) return null;
  return (
    <Notice is="warn" word="No answer">
      {first.model} did not answer {counted(total(cells, "unanswered"), "run")}. That counts as not run, never as a
      fail.
      <p className="soft lab-quoted">{first.failure}</p>
    </Notice>
  );
}
