// A bot as its form holds it, and what of that is sent.

import type { Bot, BotForm, BotSourceId } from "../../api/bindings";

export type Draft = {
  name: string;
  focus: string;
  /** Empty for the default model. */
  model: string;
  sources: BotSourceId[];
  isOn: boolean;
  minutes: number;
};

export const BLANK: Draft = { name: "", focus: "", model: "", sources: [], isOn: false, minutes: 60 };

export function draftOf({ name, focus, model, sources, isOn, minutes }: Bot): Draft {
  return { name, focus, model: model ?? "", sources: sources.map(({ id }) => id), isOn, minutes };
}

export const keyOf = (id: BotSourceId) => Object.values(id).join(" ");

const spelled = (value: Draft[keyof Draft]) => (Array.isArray(value) ? value.map(keyOf).sort().join() : value);

/** Only what the person changed, so that a change made elsewhere meanwhile stays. */
export function changesOf(before: Draft, after: Draft): BotForm {
  const fields = Object.keys(after) as (keyof Draft)[];
  const changed = fields.filter((field) => spelled(before[field]) !== spelled(after[field]));
  return Object.fromEntries(changed.map((field) => [field, after[field]]));
}
