// How the host's names are put to the person.

import type { Classification, Location } from "../api/bindings";
import { figure, numberFormat } from "./locale";

export const CLASSIFICATIONS: Record<Classification, { label: string; meaning: string }> = {
  low_sensitive: { label: "Low sensitivity", meaning: "May go to any route." },
  internal: { label: "Internal", meaning: "May go to local routes, and to cloud routes that you allow and confirm." },
  private_sensitive: { label: "Private", meaning: "Goes to local routes only, with no override." },
};

export const CLASSIFICATION_CHOICES = Object.entries(CLASSIFICATIONS).map(([value, { label }]) => ({
  value: value as Classification,
  label,
}));

export const LOCATIONS: Record<Location, string> = { local: "Local", cloud: "Cloud" };

/** A model's id is `route:model`, and the model's own name may hold more colons. */
export function modelParts(id: string) {
  const colon = id.indexOf(":");
  return { route: id.slice(0, colon), name: id.slice(colon + 1) };
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and c" */
export const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

const tenths = numberFormat({ maximumFractionDigits: 1 });

export function fileSize(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(4, Math.floor(Math.log10(rounded) / 3));
  return `${tenths(rounded / 1000 ** power)} ${"kMGT"[power - 1]}B`;
}

/** `next_step` gives "Next step". */
export function humanise(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
