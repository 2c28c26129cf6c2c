// Figures in a plain table, whose headers and totals stay in view as it scrolls.

import type { KeyboardEvent, ReactNode } from "react";
import { PageLink } from "../controls";
import { usePage } from "../page";

type Props = {
  name: string;
  header: string[];
  lines: string[][];
  totals?: string[];
  /** Where each cell leads: those of the header, and then of each line. */
  links?: (string | null)[][];
};

const LETTERS_ON_PAPER = 90;
const STEPS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The first cell of each line names it. With `totals`, the last is its total. */
export function FigureTable(props: Props) {
  if (!usePage().onPaper) return <Cells {...props} />;
  // Paper does not scroll, so a wide table goes on beneath itself.
  const { header, lines, totals } = props;
  const longest = (most: number, text: string) => Math.max(most, text.length);
  const widest = [header, totals ?? [], ...lines].flatMap((cells) => cells.slice(1)).reduce(longest, 0);
  const parts = Math.ceil((header.length - 1) / Math.max(1, Math.floor(LETTERS_ON_PAPER / (widest + 2))));
  const each = Math.ceil((header.length - 1) / parts);
  return Array.from({ length: Math.ceil((header.length - 1) / each) }, (_, part) => {
    const cut = ([name = "", ...figures]: string[]) => [name, ...figures.slice(part * each, (part + 1) * each)];
    return (
      <Cells
        key={part}
        {...props}
        links={undefined}
        header={cut(header)}
        lines={lines.map(cut)}
        totals={totals && cut(totals)}
      />
    );
  });
}

/** The links are one stop for Tab, and the arrow keys go from one to the next. */
function step(event: KeyboardEvent<HTMLTableElement>) {
  const [by, from] = [STEPS[event.key], (event.target as HTMLElement).closest<HTMLTableCellElement>("th, td")];
  if (!by || !from || event.altKey) return;
  const { rows } = event.currentTarget;
  const [row, column] = [(from.parentElement as HTMLTableRowElement).rowIndex, from.cellIndex];
  for (let far = 1; ; far++) {
    const cell = rows[row + by[0] * far]?.cells[column + by[1] * far];
    if (!cell) return;
    const link = cell.querySelector("a");
    if (!link) continue;
    event.preventDefault();
    return link.focus();
  }
}

function Cells({ name, header, lines, totals, links = [] }: Props) {
  const firstRow = links.findIndex((row) => row.some(Boolean));
  const linked = (row: number) => (text: string, column: number) => {
    const to = links[row]?.[column];
    const isFirst = row === firstRow && column === links[row]?.findIndex(Boolean);
    return to ? (
      <PageLink to={to} tabIndex={isFirst ? 0 : -1}>
        {text}
      </PageLink>
    ) : (
      text
    );
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section className="figure-table" aria-label={name} tabIndex={0} data-totals={!!totals}>
      <table onKeyDown={step}>
        <thead>
          <tr>
            {header.map((text, at) => (
              <th key={at} scope="col">
                {linked(0)(text, at)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((cells, at) => (
            <Line key={at} cells={cells.map(linked(at + 1))} />
          ))}
        </tbody>
        {totals && (
          <tfoot>
            <Line cells={totals} />
          </tfoot>
        )}
      </table>
    </section>
  );
}

function Line({ cells: [name, ...figures] }: { cells: ReactNode[] }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {figures.map((text, at) => (
        <td key={at}>{text}</td>
      ))}
    </tr>
  );
}
