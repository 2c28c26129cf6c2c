// Figures in a plain table, whose headers and totals stay in view as it scrolls.

type Props = { name: string; header: string[]; lines: string[][]; totals?: string[] };

/** The first cell of each line names it. With `totals`, the last is its total. */
export function FigureTable({ name, header, lines, totals }: Props) {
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
