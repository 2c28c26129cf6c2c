// What the parts of one table know about it.

import { createContext, use } from "react";
import type { Arrangement, Column, Table } from "../../api/bindings";

export type OpenTable = {
  table: Table;
  name: string;
  arrangement: Arrangement;
  change: (parts: Partial<Arrangement>) => void;
  /** Opens a column's filter beside an element. */
  editFilter: (column: Column, anchor: HTMLElement) => void;
  renameColumn: (column: Column) => void;
};

export const TableContext = createContext<OpenTable | null>(null);

export const useTable = () => use(TableContext) as OpenTable;
