// Charts and other figures, and the controls that narrow them.
import type { Component, Data, Format } from "../whittle";

export const Chart: Component<
  Data & {
    id: string;
    title?: string;
    type: "bar" | "line" | "pie";
    x: string;
    y?: string | readonly string[];
    series?: string;
    aggregate?: "sum" | "count" | "avg" | "min" | "max";
    by?: "day" | "week" | "month" | "year";
    format?: Format;
    empty?: string;
  }
>;

export const Progress: Component<{ id: string }>;
export const Heatmap: Component<{ id: string }>;
export const Pivot: Component<{ id: string }>;
export const Filter: Component<{ id: string }>;
export const Timer: Component<{ id: string }>;
