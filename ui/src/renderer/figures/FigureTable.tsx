// Figures in a plain table, whose headers and totals stay in view as it scrolls.

import { usePage } from "../page";

type Props = { name: string; header: string[]; lines: string[][]; totals?: string[] };

const LETTERS_ON_PAPER = 90;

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
    return <Cells key={part} {...props} header={cut(header)} lines={lines.map(cut)} totals={totals && cut(totals)} />;
  });
}

function Cells({ name, header, lines, totals }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section className="figure-table" aria-label={name} tabIndex={0} data-totals={!!totals}>
      <table>
        <thead>
          <tr>
            {header.map((text, at) => (
              <th key={at} scope="col">
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((cells, at) => (
            <Line key={at} cells={cells} />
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

function Line({ cells: [name, ...figures] }: { cells: string[] }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {figures.map((text, at) => (
        <td key={at}>{text}</td>
      ))}
    </tr>
  );
}
