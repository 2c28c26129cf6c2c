// Tables.
import type { Component, Data, Shown } from "../whittle";

export const Table: Component<
  Data &
    Shown & {
      link?: string;
      /** A column to group the rows by. */
      group?: string;
      /** Where `group` is a date. */
      by?: "day" | "month" | "year";
      /** The columns to sum, `true` for every number, or what to work out for each. */
      totals?: boolean | readonly string[] | Record<string, "sum" | "average" | "min" | "max" | "count">;
    }
>;
