// `URL` and `URLSearchParams`. The host parses an address, so that it means here what it will mean to `fetch`.
import { ask } from "./host";

type Pair = [string, string];
export type Pairs = Iterable<readonly unknown[]> | Record<string, unknown>;

export function pairsOf(given: Pairs): Pair[] {
  const pairs = Symbol.iterator in given ? [...given] : Object.entries(given);
  return pairs.map(([name, value]) => [String(name), String(value)]);
}

export class URLSearchParams {
  pairs: Pair[];

  constructor(given: string | Pairs = []) {
    this.pairs = typeof given === "string" ? ask("url.pairs", given.replace(/^\?/, "")) : pairsOf(given);
  }

  append(name: string, value: unknown): void {
    this.pairs.push([name, String(value)]);
  }
  delete(name: string): void {
    this.pairs = this.pairs.filter(([known]) => known !== name);
  }
  set(name: string, value: unknown): void {
    const at = this.pairs.findIndex(([known]) => known === name);
    this.delete(name);
    this.pairs.splice(at < 0 ? this.pairs.length : at, 0, [name, String(value)]);
  }
  getAll(name: string): string[] {
    return this.pairs.filter(([known]) => known === name).map(([, value]) => value);
  }
  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }
  has(name: string): boolean {
    return this.get(name) !== null;
  }
  [Symbol.iterator]() {
    return this.pairs.values();
  }
  toString(): string {
    return ask("url.query", this.pairs);
  }
}

export class URL {
  declare protocol: string;
  declare origin: string;
  declare host: string;
  declare hostname: string;
  declare port: string;
  declare pathname: string;
  declare hash: string;
  /** The address up to its path, and its query as it was written. */
  declare start: string;
  declare query: string;
  searchParams: URLSearchParams;

  constructor(address: unknown, base?: unknown) {
    Object.assign(this, ask("url.parse", String(address), base === undefined ? null : String(base)));
    this.searchParams = new URLSearchParams(this.query);
  }

  get search(): string {
    const now = String(this.searchParams);
    const query = now === String(new URLSearchParams(this.query)) ? this.query : now;
    return query && `?${query}`;
  }
  set search(query: string) {
    this.query = String(query).replace(/^\?/, "");
    this.searchParams.pairs = new URLSearchParams(this.query).pairs;
  }
  get href(): string {
    return `${this.start}${this.pathname}${this.search}${this.hash}`;
  }
  toString(): string {
    return this.href;
  }
  toJSON(): string {
    return this.href;
  }
}
