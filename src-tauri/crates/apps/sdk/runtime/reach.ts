// What an `external` can do outside its app. Each waits in the host, so `await` is needed only where the standard has it.
import type * as Sdk from "../whittle";
import { ask, askText } from "./host";
import { Query } from "./sql";
import { type Pairs, pairsOf, URLSearchParams } from "./url";

/** The body stays in the host, under its number, until code asks for it. */
type Head = { number: number; url: string; status: number; statusText: string; headers: [string, string][] };
type Init = { method?: string; headers?: Pairs; body?: unknown };

export async function fetch(address: unknown, { method, headers, body }: Init = {}): Promise<Sdk.Response> {
  const sent = pairsOf(headers ?? []);
  if (body instanceof URLSearchParams) {
    const isTyped = sent.some(([name]) => name.toLowerCase() === "content-type");
    if (!isTyped) sent.push(["content-type", "application/x-www-form-urlencoded"]);
  } else if (typeof (body ?? "") !== "string") {
    throw new TypeError("A body is text. Use JSON.stringify(value), or new URLSearchParams(values).");
  }
  const { number, ...head } = ask<Head>("fetch", String(address), method ?? "GET", sent, body?.toString());
  const get = (name: string): string | null => {
    const found = head.headers.filter(([known]) => known === name.toLowerCase());
    return found.length > 0 ? found.map(([, value]) => value).join(", ") : null;
  };
  return {
    ...head,
    ok: head.status >= 200 && head.status < 300,
    headers: { get, has: (name) => get(name) !== null },
    text: async () => askText("body.text", number),
    json: async () => ask("body.json", number),
    feed: async () => ask("body.feed", number),
  };
}

export const folder: typeof Sdk.folder = (name) => ({
  read: (path) => askText("folder.read", name, path),
  write: (path, text) => ask("folder.write", name, path, text),
  list: (path = "") => ask("folder.list", name, path),
});

export const csv: typeof Sdk.csv = (rows, formats = {}) =>
  askText("csv", rows instanceof Query ? { query: rows, formats } : { rows, formats });

export const notify: typeof Sdk.notify = (title, body) => ask("notify", String(title), String(body ?? ""));
export const askModel: typeof Sdk.askModel = (prompt, options) => askText("model", { ...options, prompt });
export const callApp: typeof Sdk.callApp = (app, operation, input) => ask("app", app, operation, input ?? {});
