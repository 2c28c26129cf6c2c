// The components that list rows, but for tables.
import type { Action, Component, Data, Format } from "../whittle";

export interface RowAction extends Omit<Action, "shortcut"> {
  label: string;
  /** Inputs that come from a column of another name: `{ book_id: "id" }`. */
  from?: Record<string, string>;
  /** Inputs to ask for. */
  ask?: readonly string[];
  /** A column: the action is offered on rows where it is true. */
  when?: string;
}

export interface Shown {
  id: string;
  title?: string;
  show?: readonly string[];
  columns?: Record<string, Format | { format?: Format; label?: string }>;
  actions?: readonly RowAction[];
  editable?: boolean;
  empty?: string;
}

export const Detail: Component<Data & Shown & { row?: string | number | object; then?: string }>;
export const List: Component<{ id: string }>;
export const Cards: Component<{ id: string }>;
export const Board: Component<{ id: string }>;
export const Calendar: Component<{ id: string }>;
export const Checklist: Component<{ id: string }>;
export const Badge: Component<{ id: string }>;
