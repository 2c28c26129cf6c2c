// What examples import from "whittle/test".
import type { Cell } from "./cell";
import type { Row } from "./whittle";

export { addDays, now, sql, today } from "./whittle";

/** An open page. It shows the latest data each time it is asked. */
export interface OpenPage {
  readonly path: string;
  /** The values behind a table, detail or chart. */
  rows(id: string): Cell[];
  /** What a component shows, or the whole page. */
  text(id?: string): string;
  /** A stat's value, unformatted. A table gives `{ count, totals, groups }`. */
  value(id: string): Cell;
  has(id: string): boolean;
  /** Presses a button, a link, a figure's label, or the action of the first row that has the values in `row`. Gives the page it leads to. */
  click(label: string, row?: Row, input?: Row): OpenPage;
  submit(id: string, input?: Row): OpenPage;
}

export interface App {
  call(operation: string, input?: Row): Cell;
  page(path: string): OpenPage;
  advance(by: { days?: number; hours?: number; minutes?: number }): void;
  setToday(day: string): void;
  /** What the app's reminders would tell the person now. */
  reminders(): { title: string; why: string; link: string | null }[];
  /** What `fetch` gives for an address: text as it is, anything else as JSON. With no query, it answers any. */
  stub(url: string, body: unknown, status?: number, headers?: Record<string, string>): void;
  /** Makes `fetch` throw for an address. */
  stubOffline(url: string): void;
  stubFile(folder: string, path: string, text: string): void;
  stubModel(answer: unknown): void;
  stubApp(app: string, operation: string, result?: unknown): void;
  /** Every fetch so far. The names of headers are in lower case. */
  sent(): { url: string; method: string; headers: Record<string, string>; body: string | null }[];
  /** The text of each file in a folder, by its path. */
  files(folder: string): Record<string, string>;
  notified(): { title: string; body: string }[];
  asked(): { prompt: string; system: string | null }[];
  called(): { app: string; operation: string; input: Row }[];
}

export interface Matchers {
  readonly not: Matchers;
  toBe(expected: unknown): void;
  toEqual(expected: unknown): void;
  toStrictEqual(expected: unknown): void;
  toMatchObject(expected: object): void;
  toContain(expected: unknown): void;
  toContainEqual(expected: unknown): void;
  toHaveLength(length: number): void;
  toHaveProperty(name: string, value?: unknown): void;
  toMatch(pattern: string | RegExp): void;
  toBeCloseTo(expected: number, digits?: number): void;
  toBeGreaterThan(other: number): void;
  toBeGreaterThanOrEqual(other: number): void;
  toBeLessThan(other: number): void;
  toBeLessThanOrEqual(other: number): void;
  toBeTruthy(): void;
  toBeFalsy(): void;
  toBeNull(): void;
  toBeDefined(): void;
  toBeUndefined(): void;
  toThrow(message?: string | RegExp): void;
}

export const expect: ((actual: unknown) => Matchers) & { objectContaining(part: object): unknown };

export function example(name: string, run: (app: App) => void): void;
/** `before` fills the schema as it stood before that migration, with `sql`; `after` runs once all have been applied. */
export function migration(name: string, file: string, before: () => void, after: (app: App) => void): void;
