// Inputs and forms.
import type { Cell } from "../cell";
import type { Action, Component, Format, Query, Row } from "../whittle";

export interface Input<T = unknown> {
  /** Carries the type. It has no value. */
  readonly type?: T;
  optional(): Input<T | undefined>;
  nullable(): Input<T | null>;
  nullish(): Input<T | null | undefined>;
  default(value: T): this;
  describe(help: string): this;
  label(label: string): this;
}

export interface SizedInput<T> extends Input<T> {
  min(least: number, message?: string): this;
  max(most: number, message?: string): this;
  length(exactly: number, message?: string): this;
  nonempty(message?: string): this;
}

export interface TextInput extends SizedInput<string> {
  trim(): this;
  multiline(): this;
  /** Offers the values in a `table.column`, or the names of a table's rows, and still takes any text. */
  suggest(from: string): this;
  email(message?: string): this;
  url(message?: string): this;
}

export interface NumberInput extends Input<number> {
  int(message?: string): this;
  min(least: number, message?: string): this;
  max(most: number, message?: string): this;
  gte(least: number, message?: string): this;
  lte(most: number, message?: string): this;
  gt(above: number, message?: string): this;
  lt(below: number, message?: string): this;
  positive(message?: string): this;
  nonnegative(message?: string): this;
}

export interface PeriodInput extends Input<string> {
  /** A query for a day in the period to open on. */
  default(day: Query): this;
  default(day: string): this;
}

export type Shape = Record<string, Input>;
export type Values<S extends Shape> = { [K in keyof S]: S[K] extends Input<infer T> ? T : never };

export interface ObjectInput<S extends Shape> extends Input<Values<S>> {
  readonly shape: S;
}

export const z: {
  string(): TextInput;
  email(): TextInput;
  url(): TextInput;
  markdown(): TextInput;
  file(): Input<string>;
  image(): Input<string>;
  /** A web or mail address. `example.com` becomes `https://example.com`. */
  link(): Input<string>;
  /** A web address. When the person types it, the app may fetch from its host. */
  address(): Input<string>;
  /** Out of 5 stars, or as many as given, up to 10. */
  rating(stars?: number): NumberInput;
  /** Names, typed as chips. */
  tags(): SizedInput<string[]>;
  number(): NumberInput;
  int(): NumberInput;
  /** In minor units, such as cents. */
  money(): NumberInput;
  boolean(): Input<boolean>;
  date(): Input<string>;
  datetime(): Input<string>;
  /** A time of day, as "16:30". */
  time(): Input<string>;
  /** For a page: the first day of a period, by default the present one. A Filter steps through them. */
  period(unit: "day" | "week" | "month" | "quarter" | "year"): PeriodInput;
  enum<const T extends readonly string[]>(choices: T): Input<T[number]>;
  /** The primary key of a row of that table. */
  ref(table: string): Input<Cell>;
  array<T>(item: Input<T>): SizedInput<T[]>;
  object<S extends Shape>(shape: S): ObjectInput<S>;
};

export const Form: Component<
  Partial<Action> & {
    id: string;
    title?: string;
    table?: string;
    /** With `table`: the key of the row to edit. */
    row?: string | number;
    fields?: readonly string[];
    initial?: Row;
    submit?: string;
    labels?: Record<string, string>;
    help?: Record<string, string>;
    /** Shows what the operation returns: a value in this format, or a record or rows with a format for each column. */
    result?: boolean | Format | Record<string, Format | { format?: Format; label?: string }>;
  }
>;
