// The module "whittle/test". Examples run in an instance of their own, and reach the app only through the host.
import type { Cell } from "../cell";
import type * as Test from "../test";
import { tally } from "./expect";
import { ask } from "./host";

export { expect } from "./expect";
export { sql } from "./sql";
export { addDays, now, today } from "./time";

/** The result that a form shows after it was submitted. */
type Shown = { id: string; text: string; result: Cell };

const open = (path: string, shown?: Shown): Test.OpenPage => ({
  path,
  rows: (id) => (id === shown?.id ? [shown.result ?? []].flat() : ask("page.rows", path, id)),
  text(id) {
    if (shown && id === shown.id) return shown.text;
    const text: string = ask("page.text", path, id);
    return shown && !id ? `${text}${shown.text}\n` : text;
  },
  value: (id) => (id === shown?.id ? shown.result : ask("page.value", path, id)),
  has: (id) => ask("page.has", path, id),
  click: (label, row, input) => open(ask("page.click", path, label, row ?? {}, input ?? {})),
  submit(id, input) {
    const next: { path: string; shown?: Shown } = ask("page.submit", path, id, input ?? {});
    return open(next.path, next.shown);
  },
});

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value ?? null));

const app: Test.App = {
  call: (operation, input) => ask("app.call", operation, input ?? {}),
  page(path) {
    ask("page.text", path, null);
    return open(path);
  },
  advance: ({ days = 0, hours = 0, minutes = 0 }) => ask("app.advance", (days * 24 + hours) * 60 + minutes),
  setToday: (day) => ask("app.today", day),
  reminders: () => ask("app.reminders"),
  stub: (url, body, status = 200, headers = {}) => ask("stub.fetch", url, [status, headers, asText(body)]),
  stubOffline: (url) => ask("stub.fetch", url, null),
  stubFile: (folder, path, text) => ask("stub.file", folder, path, text),
  stubModel: (answer) => ask("stub.model", asText(answer)),
  stubApp: (app, operation, result) => ask("stub.app", app, operation, result),
  sent: () => ask("stub.sent"),
  files: (folder) => ask("stub.files", folder),
  notified: () => ask("stub.notified"),
  asked: () => ask("stub.asked"),
  called: () => ask("stub.called"),
};

const examples: { name: string; migration?: string; run: (app: Test.App) => unknown }[] = [];

export const example: typeof Test.example = (name, run) => {
  examples.push({ name, run });
};

export const migration: typeof Test.migration = (name, file, before, after) => {
  const run = () => {
    before();
    ask("app.migrate");
    return after(app);
  };
  examples.push({ name, migration: file, run });
};

/** Lists the examples, or runs the one at an index and counts its assertions. */
export async function serve(request: string): Promise<string> {
  if (request === "") return JSON.stringify(examples);
  tally.assertions = 0;
  await examples[Number(request)].run(app);
  return String(tally.assertions);
}
