// What an `external` can do outside its app.
import type { Cell } from "../cell";
import type { Format, Query, Row } from "../whittle";

export interface Response {
  readonly ok: boolean;
  readonly status: number;
  readonly statusText: string;
  /** Where the redirects ended. */
  readonly url: string;
  readonly headers: { get(name: string): string | null; has(name: string): boolean };
  text(): Promise<string>;
  json(): Promise<Cell>;
  /** Reads RSS, Atom or JSON Feed. */
  feed(): Promise<Feed>;
}

export interface Feed {
  title: string;
  description: string;
  link: string | null;
  items: FeedItem[];
}

/** Its text is plain, with no HTML. */
export interface FeedItem {
  /** The same at each fetch, and unique in its feed. */
  id: string;
  title: string;
  link: string | null;
  author: string | null;
  /** A datetime. */
  published: string | null;
  summary: string;
  content: string;
}

export interface Folder {
  read(path: string): string;
  write(path: string, text: string): void;
  list(path?: string): { name: string; isFolder: boolean; size: number }[];
}

export function folder(name: string): Folder;
/** `formats` is for computed columns. */
export function csv(rows: Query | readonly Row[], formats?: Record<string, Format>): string;
export function notify(title: string, body?: string): void;
export function askModel(prompt: string, options?: { system?: string; maxTokens?: number }): string;
export function callApp(app: string, operation: string, input?: Row): Cell;

export type Pairs = Record<string, string | number | boolean> | Iterable<readonly (string | number)[]>;

export interface SearchParams extends Iterable<[string, string]> {
  append(name: string, value: string | number): void;
  set(name: string, value: string | number): void;
  delete(name: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string): boolean;
}

export interface Address {
  readonly href: string;
  readonly protocol: string;
  readonly origin: string;
  readonly host: string;
  readonly hostname: string;
  readonly port: string;
  readonly pathname: string;
  readonly hash: string;
  search: string;
  readonly searchParams: SearchParams;
}

export interface FetchOptions {
  method?: string;
  headers?: Pairs;
  body?: string | SearchParams;
}
