// Fills the engine's gaps, and removes what would quietly give a wrong answer without `Intl`.
import { ask } from "./host";
import { fetch } from "./reach";
import { URL, URLSearchParams } from "./url";

const log = (...values: unknown[]): void =>
  ask("log", values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join(" "));

Object.assign(globalThis, { console: { log, warn: log, error: log }, fetch, URL, URLSearchParams });

const folded = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
const order = (a: string, b: string): number => Number(a > b) - Number(a < b);

Object.assign(String.prototype, {
  localeCompare(this: string, other: string): number {
    return order(folded(this), folded(String(other))) || order(String(this), String(other));
  },
});

for (const prototype of [Number.prototype, Date.prototype]) {
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    Object.defineProperty(prototype, name, {
      value: () => {
        throw new TypeError(`There is no ${name}. Use format(value, "date") and the like, from "whittle".`);
      },
    });
  }
}
