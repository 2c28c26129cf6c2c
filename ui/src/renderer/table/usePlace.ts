// Where a grid's cursor is. A refresh may put the rows in another order, so it keeps to its row and not to its line.

import { useState } from "react";
import { type Cursor, within } from "./cursor";
import type { Sheet } from "./useCells";

const START: Cursor = { line: 0, column: 0 };

/** `key` is the row's. It is null until that row is drawn, and missing until the person has chosen one. */
type Place = { order: string; cursor: Cursor; anchor: Cursor; key?: string | null };

export function usePlace({ order, size, lineAt, keyAt, lineOf }: Sheet) {
  const [placed, place] = useState<Place>({ order, cursor: START, anchor: START });
  const [cursor, anchor] = [within(placed.cursor, size), within(placed.anchor, size)];
  const { key } = placed;
  const [here, keyHere] = [lineAt(cursor.line), keyAt(cursor.line)];
  const hasLeft = !!key && !!here && keyHere !== key;
  const line = hasLeft ? lineOf(key) : undefined;
  if (placed.order !== order) {
    const top = { ...placed.cursor, line: Math.min(0, placed.cursor.line) };
    place({ order, cursor: top, anchor: top });
  } else if (line !== undefined && line !== placed.cursor.line) {
    place({ order, key, cursor: { ...cursor, line }, anchor: { ...cursor, line } });
  } else if (key === null && keyHere) place({ ...placed, key: keyHere });

  const isOnValue = cursor.column >= 0 && cursor.column < size.columns;
  return {
    cursor,
    anchor,
    key,
    /** Its row has gone from sight, and typing would change the one that took its line. A move finds it a place. */
    isNowhere: hasLeft && line === undefined && isOnValue && (!here.row || !!here.row.edit),
    /** `key` is that of the row there, if it is drawn. */
    put(to: Cursor, key: string | undefined, extend: boolean) {
      place((placed) => ({
        ...placed,
        cursor: to,
        anchor: extend ? placed.anchor : to,
        key: key ?? ((to.line === placed.cursor.line && !lineAt(to.line) && placed.key) || null),
      }));
    },
    selectAll: () => place({ order, cursor: START, anchor: { line: size.lines - 1, column: size.columns - 1 } }),
  };
}
