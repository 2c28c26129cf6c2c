// The ways into Ask, and the message being put together, which is kept through a restart until the host has taken it.

import type { AskChip, BotId, Classification, ConversationId, ModelId, Tier } from "../../api/bindings";
import { saved, store, useStore } from "../../kit/store";
import { savedInMain } from "../../shell/alone";
import { closeTab, go, here } from "../../shell/navigation";
import { askShown, engineerShown } from "../../shell/panels";
import { type Place, tabOf } from "../../shell/place";
import { chipOf, withChips } from "./chips";

/** Null is a conversation that has yet to begin. */
export type Open = ConversationId | null;

export type Draft = {
  text: string;
  /** Those that the person attached. The chip of the open screen comes and goes by itself. */
  chips: AskChip[];
  /** The tabs whose own chip was removed. */
  unattached: string[];
  /** The bot that a new conversation is to be with. */
  bot: BotId | null;
  model: ModelId | null;
  classification: Classification | null;
  tier: Tier | null;
};

const BLANK: Draft = { text: "", chips: [], unattached: [], bot: null, model: null, classification: null, tier: null };
const drafts = saved<{ [conversation: string]: Draft }>("ask drafts", {});

/** The conversation in the panel. The tab has its own, in the address. */
export const inPanel = savedInMain<Open>("conversation", null);
/** Set until the box, which may still be loading, has the cursor. */
export const wantsFocus = store(false);

const draftOf = (id: Open) => drafts.get()[`${id}`] ?? BLANK;
export const useDraft = (id: Open) => useStore(drafts)[`${id}`] ?? BLANK;

export function revise(id: Open, change: Partial<Draft>) {
  drafts.set({ ...drafts.get(), [`${id}`]: { ...draftOf(id), ...change } });
}

/** The cursor goes back to the message. */
export function reviseAndReturn(id: Open, change: Partial<Draft>) {
  revise(id, change);
  wantsFocus.set(true);
}

export function forget(id: Open) {
  const { [`${id}`]: _, ...others } = drafts.get();
  drafts.set(others);
}

/** What was typed since sending is the start of the next message. The conversation now has the header's choices. */
export function forgetSent(from: Open, to: ConversationId, sent: string) {
  const { text, unattached } = draftOf(from);
  const rest = text.startsWith(sent) ? text.slice(sent.length) : text;
  forget(from);
  if (rest || unattached.length > 0) revise(to, { text: rest, unattached });
}

/** What would go with the next message. */
export function attached({ chips, unattached }: Draft, place: Place): AskChip[] {
  const own = unattached.includes(tabOf(place)) ? null : chipOf(place);
  return withChips(own ? [own] : [], chips);
}

/** In the tab if that is where the person is, and otherwise in the panel. */
export function showConversation(id: Open) {
  if (here.get().at === "ask") go({ at: "ask", conversation: id ?? undefined });
  else {
    inPanel.set(id);
    engineerShown.set(false);
    askShown.set(true);
  }
  wantsFocus.set(true);
}

type Asked = { text?: string; chips?: AskChip[]; anew?: boolean };

/** Puts any words after those that are in the box. The person sends them, having seen where they go. */
export function openAsk({ text = "", chips = [], anew }: Asked = {}) {
  const place = here.get();
  const id = anew ? null : place.at === "ask" ? (place.conversation ?? null) : inPanel.get();
  const before = draftOf(id);
  // What the rest of Whittle hands over is for Ask itself, which can reach all of it.
  if (before.bot && !before.text && (text || chips.length > 0)) chooseSpeaker(null);
  if (text || chips.length > 0) {
    revise(id, {
      text: before.text.includes(text) ? before.text : `${before.text}\n${text}`.trimStart(),
      chips: withChips(before.chips, chips),
    });
  }
  showConversation(id);
}

export const askAbout = (project: number) => openAsk({ chips: [{ kind: "project", project }], anew: true });

/** Whoever is chosen brings their own model and classification. Null is Ask itself. */
export const chooseSpeaker = (bot: BotId | null) => reviseAndReturn(null, { bot, model: null, classification: null });

export function talkTo(bot: BotId) {
  chooseSpeaker(bot);
  showConversation(null);
}

export function hideAsk() {
  if (document.activeElement?.closest(".beside")) document.querySelector("main")?.focus();
  askShown.set(false);
}

/** The tab covers what was being looked at, so a message under way keeps its chip. */
export function widen(id: Open) {
  if (draftOf(id).text) revise(id, { chips: attached(draftOf(id), here.get()) });
  askShown.set(false);
  go({ at: "ask", conversation: id ?? undefined });
  wantsFocus.set(true);
}

export function narrow(id: Open) {
  closeTab(here.get());
  showConversation(id);
}
