// Charts and other figures, and the controls that narrow them.
import type { Action, Component, Data, Format, Operation, Tone } from "../whittle";

type Period = "day" | "week" | "month" | "quarter" | "year";

interface Figure extends Data {
  id: string;
  title?: string;
  aggregate?: "sum" | "count" | "avg" | "min" | "max";
  format?: Format;
  /** A page to open from each bar, slice, point, cell or day. `:column` is filled from its values. */
  link?: string;
  empty?: string;
}

export const Chart: Component<
  Figure & {
    type: "bar" | "line" | "area" | "pie" | "scatter";
    /** For bars and areas. */
    stacked?: boolean;
    x: string;
    y?: string | readonly string[];
    series?: string;
    by?: Period;
    /** What to call a column, or a value of `series`. */
    names?: Record<string, string>;
    /** The column that names each point of a scatter chart. */
    label?: string;
  }
>;

export const Heatmap: Component<Figure & { date: string; value?: string; weeks?: number }>;

export const Pivot: Component<Figure & { row: string; column?: string; value?: string; by?: Period }>;

export const Progress: Component<{
  id: string;
  label: string;
  value: number | null | undefined;
  max?: number | null;
  /** `max` is to be reached, and is no limit. */
  goal?: boolean;
  format?: Format;
  hint?: string;
  tone?: Tone;
}>;

/** `fields` are query parameters of the page, by default all of them. */
export const Filter: Component<{ id: string; fields?: readonly string[] }>;

type Control = Operation | string | (Action & { label?: string; ask?: readonly string[] });

export const Timer: Component<{
  id: string;
  label: string;
  since?: string | null;
  until?: string | null;
  /** What it shows while it stands, and counts up from. */
  seconds?: number | null;
  hint?: string;
  start?: Control;
  stop?: Control;
}>;
