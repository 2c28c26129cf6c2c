// The components that list rows, but for tables.
import type { Action, Children, Component, Data, Format, Operation, Tone } from "../whittle";

export interface RowAction extends Omit<Action, "shortcut"> {
  label: string;
  /** Inputs that come from a column of another name: `{ book_id: "id" }`. */
  from?: Record<string, string>;
  /** Inputs to ask for. */
  ask?: readonly string[];
  /** A column: the action is offered on rows where it is true. */
  when?: string;
}

/** An operation of the app in place of the built-in one, or `false` for none. */
export type Through = Operation | string | false | (Omit<RowAction, "label"> & { label?: string });

/**
 * A column that holds a tone's name; tones with the columns that turn them on, `{ fail: "over" }`; a column with its
 * values' tones, `{ status: { Late: "fail" } }`; or, for a cell, its own values' tones, `{ Late: "fail" }`.
 */
export type Toning = string | Record<string, string | Record<string, Tone>>;

export type Look = Format | "badge" | "progress";

export interface Shown {
  id: string;
  title?: string;
  show?: readonly string[];
  /** `of` is the column or number that fills a progress bar. */
  columns?: Record<string, Look | { format?: Look; label?: string; tone?: Toning; of?: string | number }>;
  tone?: Toning;
  actions?: readonly RowAction[];
  editable?: boolean;
  /** `input` fixes values of the new row, and `initial` starts its form. Without `run`, it is the built-in. */
  add?: Through | (Partial<RowAction> & { initial?: Action["input"] });
  empty?: string;
}

type Listed = Data & Shown & { link?: string };

export const Detail: Component<Data & Omit<Shown, "add"> & { row?: string | number | object | null; then?: string }>;
export const List: Component<Listed & { image?: string }>;
export const Cards: Component<Listed & { image?: string }>;
export const Board: Component<
  Listed & {
    group: string;
    groups?: readonly (string | number | boolean | null)[];
    sum?: string;
    image?: string;
    move?: Through;
  }
>;
export const Calendar: Component<
  Listed & { date: string; end?: string; view?: "month" | "week"; day?: string; move?: Through }
>;
export const Checklist: Component<Listed & { done: string; group?: string; tick?: Through; ticked?: string }>;
export const Badge: Component<{ id?: string; tone?: Tone; label?: string; children?: Children }>;
