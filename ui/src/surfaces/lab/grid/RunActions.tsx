// Run N, which opens the estimate, and Stop in its place while a batch is under way.

import "./grid.css";
import { Play, RotateCw, Square } from "lucide-react";
import { useState } from "react";
import { useAnswer, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { saveTyping } from "../typing";
import { RunDialog } from "./RunDialog";
import { grouped } from "./words";

export function RunActions({ experiment }: { experiment: number }) {
  const { data: grid, refetch } = useAnswer("lab_grid", { experiment });
  const [isAsking, setAsking] = useState(false);
  const stop = useCommand("lab_stop", { says: "Stopped. The results so far are kept." });
  if (!grid) return null;
  const { batch, lacking, runs } = grid;
  const ask = async () => {
    // The estimate is of the text on the screen.
    if (!(await saveTyping(experiment))) return;
    await refetch();
    setAsking(true);
  };
  const wasCutShort = batch && batch.state !== "finished" && lacking < runs;
  return (
    <>
      {batch?.state === "running" ? (
        <Button
          icon={Square}
          data-command="Stop the batch"
          shortcut="mod+."
          busy={stop.isPending}
          onClick={() => stop.mutate({ experiment, job: null })}
        >
          Stop
        </Button>
      ) : (
        <Button
          look={lacking > 0 ? "primary" : "plain"}
          icon={lacking > 0 ? Play : RotateCw}
          data-command="Run the experiment"
          shortcut="mod+enter"
          onClick={ask}
        >
          {lacking === 0 ? "Run again" : `${wasCutShort ? "Resume" : "Run"} ${grouped(lacking)}`}
        </Button>
      )}
      {isAsking && <RunDialog experiment={experiment} grid={grid} onClose={() => setAsking(false)} />}
    </>
  );
}
