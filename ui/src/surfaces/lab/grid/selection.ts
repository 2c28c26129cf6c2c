// The selected cell and run, which the address holds. Its variant is also the editor's open tab.

import type { LabCell, LabGrid, LabRun } from "../../../api/bindings";
import { revise } from "../query";

export type RunPlace = Pick<LabRun, "input" | "repeat">;

export const isAt = (run: RunPlace, place?: RunPlace) => run.input === place?.input && run.repeat === place.repeat;

/** What the address names but the grid no longer has is not selected. Inputs are counted from 1 there. */
export function selectionIn(grid: LabGrid, query?: string): { cell?: LabCell; run?: RunPlace } {
  const keys = new URLSearchParams(query);
  const variant = keys.get("variant") ?? grid.variants[0];
  const cell = grid.cells.find((cell) => cell.variant === variant && cell.model === keys.get("model"));
  const counting = (key: string, most: number) => {
    const number = Number(keys.get(key));
    return Number.isInteger(number) && number >= 1 && number <= most ? number : undefined;
  };
  const [input, repeat] = [counting("input", grid.inputs), counting("repeat", grid.repeats)];
  return { cell, run: cell && input && repeat ? { input: input - 1, repeat } : undefined };
}

/** With no `run`, the cell shows its gravest. */
export function select(experiment: number, query: string | undefined, cell: LabCell | null, run?: RunPlace) {
  revise(experiment, query, {
    ...(cell ? { variant: cell.variant, model: cell.model } : { model: null }),
    input: run ? `${run.input + 1}` : null,
    repeat: run ? `${run.repeat}` : null,
  });
}
