// What an app imports from "whittle".
import type { Cell } from "./cell";
import type { ObjectInput, Shape, Values } from "./types/fields";
import type { Address, FetchOptions, Pairs, SearchParams } from "./types/reach";

export * from "./types/collections";
export * from "./types/fields";
export * from "./types/figures";
export * from "./types/reach";
export * from "./types/table";

export type Row = Record<string, Cell>;
export type Value = string | number | boolean | null | undefined | Date;
export type Format =
  | "text"
  | "integer"
  | "real"
  | "boolean"
  | "date"
  | "datetime"
  | "time"
  | "money"
  | "markdown"
  | "percent"
  | "file"
  | "image"
  | "link"
  | "rating"
  | "tags";

// SQL

export interface Query {
  all<T = Cell>(): T[];
  one<T = Cell>(): T | undefined;
  /** The first column of the first row, or null. */
  value<T = Cell>(): T;
  count(): number;
  /** `id` is that of the row inserted, or null if none was. */
  run(): { id: number; changes: number };
}

export function sql(text: TemplateStringsArray, ...values: (Value | Query | readonly (Value | Query)[])[]): Query;

// Operations

export type Operation<I = never, R = unknown> = ((input?: Partial<I>) => R) & { readonly effect: string };

export interface Define {
  <S extends Shape, R>(
    description: string,
    inputs: S | ObjectInput<S>,
    run: (input: Values<S>) => R,
  ): Operation<Values<S>, R>;
  <R>(description: string, run: () => R): Operation<object, R>;
}

export const read: Define;
export const write: Define;
export const external: Define;
/** How an `external` writes: all or nothing. */
export function transaction<R>(work: () => R): R;
/** Refuses, and undoes the call's writes. With `field`, a form shows the sentence beside that input. */
export function fail(sentence: string, field?: string): never;

// Reminders

export interface Reminding {
  title: string;
  why?: string | null;
  /** The path of one of the app's pages. */
  link?: string | null;
  /** When: a datetime, a date, or "08:30" for that time today. With null the row is left out. */
  at?: string | null;
}

export function reminder(
  description: string,
  rows: Query | (() => Query | readonly Row[]),
  word: (row: Cell) => Reminding | string,
): { readonly description: string };

// Time and text

export function today(): string;
export function now(): string;
export function addDays(day: string, days: number): string;
/** Whole days from the first to the second. */
export function daysBetween(from: string, to: string): number;
export function format(value: Value, as: Format): string;

// Pages

export interface Element {
  readonly type: string;
}

export type Children = Element | string | number | boolean | null | undefined | readonly Children[];

type Names<P extends string> = P extends `${string}:${infer Name}/${infer Rest}`
  ? Name | Names<Rest>
  : P extends `${string}:${infer Name}`
    ? Name
    : never;
type PathValues<P extends string> = { [K in Names<P>]: K extends "id" | `${string}_id` ? number : string };

export interface Page {
  readonly path: string;
}

export function page<P extends string>(path: P, title: string, render: (parameters: PathValues<P>) => Children): Page;
export function page<P extends string, S extends Shape>(
  path: P,
  title: string,
  parameters: S,
  render: (parameters: Omit<PathValues<P>, keyof S> & Values<S>) => Children,
): Page;

// Components

export type Tone = "muted" | "ok" | "warn" | "fail";

export interface Action {
  /** An operation, or a built-in's name such as "plants.delete". */
  run: Operation | string;
  input?: Row;
  confirm?: string;
  then?: string;
  shortcut?: string;
  danger?: boolean;
}

export interface Data {
  table?: string;
  /** With `table`: only the rows that have these values. */
  where?: Row;
  /** With `table`: such as "day desc, name". */
  order?: string;
  query?: Query;
  rows?: readonly object[];
}

export type Component<Props> = (props: Props) => Element;

export const Section: Component<{
  id?: string;
  title?: string;
  description?: string;
  /** One large card with everything centred, such as a flashcard. */
  focus?: boolean;
  children?: Children;
}>;
export const Row: Component<{ children?: Children }>;
export const Tabs: Component<{ id?: string; children?: Children }>;
export const Tab: Component<{ label: string; children?: Children }>;
export const Reveal: Component<{ id?: string; label: string; shortcut?: string; children?: Children }>;
export const Dialog: Component<{ id?: string; label: string; title?: string; children?: Children }>;
export const Text: Component<{ id?: string; tone?: Tone; large?: boolean; children?: Children }>;
export const Markdown: Component<{ id?: string; children?: Children }>;
export const Link: Component<{ id?: string; to: string; label?: string; shortcut?: string; children?: Children }>;
export const Button: Component<Action & { id?: string; label?: string; ask?: readonly string[]; children?: Children }>;
export const Stat: Component<{
  id: string;
  label: string;
  value?: Value;
  query?: Query;
  /** An earlier value, to show the change from. */
  previous?: Value | Query;
  good?: "up" | "down";
  format?: Format;
  hint?: string;
  tone?: Tone;
}>;

declare global {
  namespace JSX {
    type Element = import("./whittle").Element;
    type ElementType = (props: never) => Children;
    interface ElementChildrenAttribute {
      children: unknown;
    }
    interface IntrinsicAttributes {
      key?: Value;
    }
  }

  /** Only in an `external`. */
  function fetch(url: string | URL, options?: FetchOptions): Promise<Response>;
  type Response = import("./types/reach").Response;
  type URL = Address;
  var URL: new (address: string | URL, base?: string | URL) => URL;
  type URLSearchParams = SearchParams;
  var URLSearchParams: new (values?: string | Pairs) => URLSearchParams;
  var console: Record<"log" | "warn" | "error", (...values: unknown[]) => void>;
}
