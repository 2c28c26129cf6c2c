// Where selected words come from, so that their classification goes wherever they do.

import type { AskChip } from "../../api/bindings";
import { command } from "../../api/command";
import { address } from "../../shell/place";
import { placeOf } from "../ask/chips";
import { fromAsk, type Source } from "./capture";

/** Nothing for a place with no classification of its own, or one that has gone. */
export async function sourceOf(selection: AskChip): Promise<Source | undefined> {
  const within = selection.kind === "selection" && selection.within;
  const place = placeOf(selection);
  if (!within || !place || within.kind === "project") return;
  if (within.kind === "conversation")
    return command("conversation", { conversation: within.conversation }).then(fromAsk, () => undefined);
  const choice = { chips: [within], cloudConfirmed: false, loweringConfirmed: false };
  const [found] = (await command("ask_preview", { choice })).chips;
  return found && { title: found.label, address: address(place), classification: found.classification };
}
