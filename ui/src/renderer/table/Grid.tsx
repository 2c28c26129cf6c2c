// A table's headings, the lines in view and its totals. They are pinned to the scrolling box and moved by script, so
// the browser can never scroll ahead of them to an empty area. It is one stop for Tab, and keys move within it.

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useMemo, useState } from "react";
import { counted } from "../../kit/words";
import { Fault } from "../faults";
import { usePage } from "../page";
import { useWidths } from "./arrangement";
import { CellEditor } from "./CellEditor";
import { useTable } from "./context";
import { sumOf } from "./copied";
import { HEADINGS, isMany, type Range } from "./cursor";
import { GridRow, GroupRow, TotalsRow } from "./GridRow";
import { Headings } from "./Headings";
import { hasIds, keyOf, type Line, linesOf, MOST_ROWS, rowsBetween, type Source } from "./lines";
import { bodyHeight, ROW_HEIGHT } from "./scroll";
import { type Sheet, useCells } from "./useCells";
import { useGestures } from "./useGestures";
import { useLines } from "./useLines";
import type { Picked } from "./usePicked";
import { useViewport } from "./useViewport";
import { actionsWidth, CHECKBOX_WIDTH, tracksOf } from "./widths";

/** `children` stand in for the lines where nothing matches. */
type Props = { source: Source; picked: Picked; waiting: boolean; children: ReactNode };

export function Grid({ source, picked, waiting, children }: Props) {
  const { table, name } = useTable();
  const { columns, first, arrangement } = source;
  const { search, filters, sort, group, totals } = arrangement;
  const order = JSON.stringify([source.path, search, filters, sort, group?.column, group?.by, group?.collapsed]);
  const hasTotals = first.lines > 0 && Object.keys(totals).length > 0;
  const fixedRows = hasTotals ? 2 : 1;
  const { ref, view, width, span, pageLines, onScroll, show } = useViewport(table.id, order, first.lines, fixedRows);
  const { drawn, complete, failure, retry } = useLines(source, span);
  const rows = drawn.lines.flatMap(({ row }) => row ?? []);

  // It only grows, so that the columns hold still.
  const [actions, setActions] = useState(() => actionsWidth(table.first.rows));
  if (actionsWidth(rows) > actions) setActions(actionsWidth(rows));
  const cursorId = useId();
  const buttons = actions > 0;
  const frame = useMemo(() => ({ columns, checkboxes: buttons, buttons, cursorId }), [columns, buttons, cursorId]);
  const size = { ...frame, lines: first.lines, columns: columns.length, pageLines };
  const lineAt = (line: number) => drawn.lines[line - drawn.start];
  const byId = useMemo(() => hasIds(first), [first]);
  const keyIn = (line: Line | undefined) => line?.row && keyOf(line.row, byId);
  const keyAt = (line: number) => keyIn(lineAt(line));
  const lineOf = (key: string) => {
    const inView = drawn.lines.findIndex((line) => keyIn(line) === key);
    if (inView >= 0) return drawn.start + inView;
    const early = linesOf(first, 0).findIndex((line) => keyIn(line) === key);
    // What is drawn may be older than the first lines, and has the last word on its own.
    return early >= 0 && !lineAt(early) ? early : undefined;
  };
  const sheet: Sheet = { grid: ref, columns, size, cursorId, order, lineAt, keyAt, lineOf, show };
  const cells = useCells(sheet);
  const { cursor, range, edit } = cells;
  const cursorLine = cells.isNowhere ? undefined : cursor.line;
  const gestures = useGestures(source, sheet, cells, picked);

  const [widths] = useWidths(table);
  const layout = useMemo(() => {
    const tracks = tracksOf(columns, table.first.rows, first.totals, widths);
    const middle = tracks.map(({ track }) => track).join(" ");
    return {
      "--columns": actions ? `${CHECKBOX_WIDTH}px ${middle} ${actions}px` : middle,
      minWidth: tracks.reduce((sum, { least }) => sum + least, actions && actions + CHECKBOX_WIDTH),
    };
  }, [columns, table.first.rows, first.totals, widths, actions]);

  return (
    <>
      {failure && <Fault app={source.target.app} failure={failure} retry={retry} />}
      <div className="card around-scroller grid-card" data-waiting={waiting || undefined}>
        <div
          ref={ref}
          className={layout.minWidth > width ? "grid overflows" : "grid"}
          style={{ scrollPaddingRight: actions }}
          role="grid"
          tabIndex={0}
          aria-label={name}
          aria-rowcount={first.lines + fixedRows}
          aria-colcount={columns.length + (buttons ? 2 : 0)}
          aria-multiselectable
          aria-busy={waiting || !complete}
          aria-activedescendant={
            cursor.line === HEADINGS || (!cells.isNowhere && lineAt(cursor.line)) ? cursorId : undefined
          }
          data-nowhere={cells.isNowhere || undefined}
          onScroll={onScroll}
          onFocus={reveal}
          {...gestures}
        >
          <div style={{ ...layout, height: bodyHeight(first.lines) + fixedRows * ROW_HEIGHT }}>
            <div className="grid-pane">
              <Headings frame={frame} cursor={cursor.line === HEADINGS ? cursor.column : undefined} picked={picked} />
              <div className="grid-body" style={{ height: view }}>
                <div role="rowgroup" style={{ top: -drawn.shift }}>
                  {drawn.lines.map(({ row, group }, step) => {
                    const line = drawn.start + step;
                    const key = line - drawn.base;
                    if (group)
                      return <GroupRow key={key} frame={frame} group={group} hasCursor={line === cursorLine} />;
                    const crossed = isMany(range) && range.top <= line && line <= range.bottom ? range : undefined;
                    return (
                      <GridRow
                        key={key}
                        frame={frame}
                        line={line}
                        row={row}
                        picked={picked.has(row)}
                        cursor={line === cursorLine ? cursor.column : undefined}
                        left={crossed?.left}
                        right={crossed?.right}
                      />
                    );
                  })}
                </div>
              </div>
              {hasTotals && <TotalsRow frame={frame} first={first} aggregates={totals} />}
            </div>
          </div>
        </div>
        {first.lines === 0 && children}
      </div>
      {isMany(range) && <Tally source={source} sheet={sheet} range={range} />}
      {edit && (
        <CellEditor
          key={`${edit.field.name} ${JSON.stringify(edit.action.input)}`}
          edit={edit}
          onSave={cells.saveEdit}
          onCancel={cells.cancelEdit}
        />
      )}
    </>
  );
}

/** How many cells are selected, and what their numbers come to. */
function Tally({ source, sheet, range }: { source: Source; sheet: Sheet; range: Range }) {
  const { locale, currency } = usePage();
  const { top, bottom, left, right } = range;
  const columns = sheet.columns.map((column, at) => ({ column, at })).slice(left, right + 1);
  const { data } = useQuery({
    // Under `rows`, so that it goes stale with them.
    queryKey: ["rows", { ...source.target, table: source.table, order: sheet.order, range }],
    async queryFn({ signal }) {
      // A held key or a drag passes through many ranges.
      await new Promise((waited) => setTimeout(waited, 120));
      signal.throwIfAborted();
      const rows = await rowsBetween(source, top, bottom + 1);
      return { rows: rows.length, figures: sumOf(rows, columns, locale, currency) };
    },
    enabled: bottom - top < MOST_ROWS,
    gcTime: 0,
  });
  return (
    <p className="grid-tally digits" role="status">
      <span>
        {counted(data?.rows ?? bottom - top + 1, "row")} × {counted(columns.length, "column")}
      </span>
      {data?.figures && (
        <>
          <span>
            Average <strong>{data.figures.average}</strong>
          </span>
          <span>
            Sum <strong>{data.figures.sum}</strong>
          </span>
        </>
      )}
    </p>
  );
}

/** WebKit does not scroll back to a link that Shift-Tab reaches to the left of what is shown. */
function reveal({ target }: { target: Element }) {
  if (target.matches(".grid :is(a, button):focus-visible"))
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
}
