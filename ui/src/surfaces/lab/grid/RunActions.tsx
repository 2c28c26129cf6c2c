// Run N, which opens the estimate, and Stop in its place while a batch is under way.

import "./grid.css";
import { useQuery } from "@tanstack/react-query";
import { Play, RotateCw, Square } from "lucide-react";
import { useState } from "react";
import type { LabGrid } from "../../../api/bindings";
import { catchUp } from "../../../api/changes";
import { ask, useAnswer, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { figure } from "../../../kit/locale";
import { saveTyping } from "../typing";
import { RunDialog } from "./RunDialog";

export function RunActions({ experiment, canRun }: { experiment: number; canRun: boolean }) {
  const answer = useQuery({ ...ask("lab_grid", { experiment }), enabled: canRun });
  const grid = canRun && !answer.error ? answer.data : undefined;
  const batch = useAnswer("lab_batch", { experiment }).data;
  const [isAsking, setAsking] = useState(false);
  const stop = useCommand("lab_stop", { says: "Stopped. The results so far are kept." });
  // Saving may be what breaks the file.
  if (isAsking && !grid) setAsking(false);
  const estimate = async () => {
    // The estimate is of the text on the screen, so both are brought up to date with the files.
    if (!(await saveTyping(experiment))) return;
    await catchUp({ kind: "experiments" });
    setAsking(true);
  };
  const isFull = grid?.lacking === 0;
  return (
    <>
      {(grid ? grid.batch : batch)?.state === "running" ? (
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
        grid && (
          <Button
            look={isFull ? "plain" : "primary"}
            icon={isFull ? RotateCw : Play}
            data-command="Run the experiment"
            shortcut="mod+enter"
            onClick={estimate}
          >
            {isFull ? "Run again" : `${wasCutShort(grid) ? "Resume" : "Run"} ${figure(grid.lacking)}`}
          </Button>
        )
      )}
      {isAsking && grid && <RunDialog experiment={experiment} grid={grid} onClose={() => setAsking(false)} />}
    </>
  );
}

const wasCutShort = ({ batch, lacking, runs }: LabGrid) => batch && batch.state !== "finished" && lacking < runs;
