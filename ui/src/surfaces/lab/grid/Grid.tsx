// Variants by models. The arrows move the selection, and Enter goes on to the selected cell's runs.
// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table with the role grid is ARIA's own pattern.

import type { CSSProperties, KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import type { LabCell, LabGrid } from "../../../api/bindings";
import { modelParts } from "../../../kit/words";
import { CellFace } from "./CellFace";

type Props = { grid: LabGrid; selected?: LabCell; onSelect: (cell: LabCell | null) => void };

/** Gives the focus back to the selected cell, from anywhere in the results. */
export const focusGrid = (from: Element) =>
  from.closest("section")?.querySelector<HTMLElement>("td[aria-selected=true]")?.focus();

export function Grid({ grid, selected, onSelect }: Props) {
  const { variants, models, cells } = grid;
  const width = models.length;
  // What a click opens may lie below the window's edge.
  const open = (cell: LabCell, clicked: Element) => {
    if (cell !== selected) flushSync(() => onSelect(cell));
    clicked.closest("section")?.querySelector(".lab-cell > header")?.scrollIntoView({ block: "nearest" });
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const drawn = [...event.currentTarget.querySelectorAll("td")];
    const at = drawn.indexOf(event.target as HTMLTableCellElement);
    const column = at % width;
    const to = {
      ArrowLeft: column > 0 ? at - 1 : at,
      ArrowRight: column < width - 1 ? at + 1 : at,
      ArrowUp: at >= width ? at - width : at,
      ArrowDown: at + width < cells.length ? at + width : at,
      Home: at - column,
      End: at - column + width - 1,
      Enter: at,
      " ": at,
    }[event.key];
    if (event.key === "Escape" && selected) onSelect(null);
    if (to === undefined) return;
    event.preventDefault();
    const results = event.currentTarget.closest("section");
    if (cells[to] !== selected) onSelect(cells[to] ?? null);
    else if (event.key === "Enter") return results?.querySelector<HTMLElement>("[role=listbox]")?.focus();
    drawn[to]?.focus();
  };
  return (
    <div className="card around-scroller">
      <div className="lab-grid" style={{ "--models": width } as CSSProperties}>
        <table className="ruled" role="grid" aria-label="Variants by models" onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <th scope="col">Variant</th>
              {models.map((model) => (
                <th key={model} scope="col" className="clip" title={model}>
                  <strong>{modelParts(model).name}</strong> {modelParts(model).route}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {variants.map((variant, row) => (
              <tr key={variant}>
                <th scope="row">
                  <strong>{variant}</strong>
                  {row === 0 && variant !== "baseline" && <p className="faint">baseline</p>}
                </th>
                {cells.slice(row * width, (row + 1) * width).map((cell) => (
                  <td
                    key={cell.model}
                    role="gridcell"
                    tabIndex={cell === (selected ?? cells[0]) ? 0 : -1}
                    aria-selected={cell === selected}
                    onClick={(event) => open(cell, event.currentTarget)}
                  >
                    <span className="unseen">
                      {variant} on {cell.model}:
                    </span>
                    <CellFace cell={cell} isBatchRunning={grid.batch?.state === "running"} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
