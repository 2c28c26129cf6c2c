// The idea being typed, which is kept through a restart until a build has taken it.

import { flushSync } from "react-dom";
import type { Approach, Classification, ModelId } from "../../api/bindings";
import { saved } from "../../kit/store";
import { go, TODAY } from "../../shell/navigation";
import { isLower } from "../inbox/capture";

export type Idea = { text: string; model: ModelId | null; classification: Classification; approach?: Approach };

export const NO_IDEA: Idea = { text: "", model: null, classification: "internal" };
export const idea = saved("idea", NO_IDEA);
export const IDEA_BOX = "idea";

export const reviseIdea = (change: Partial<Idea>) => idea.set({ ...idea.get(), ...change });

/** Puts words in the idea box, after any that are there. The person sends them, having seen where they would go. */
export function proposeIdea(text: string, classification?: Classification) {
  // The box holds one classification, which must cover all the words in it.
  const before = idea.get();
  if (classification && (!before.text.trim() || isLower(before.classification, classification)))
    reviseIdea({ classification });
  flushSync(() => {
    reviseIdea({ text: [before.text.trim(), text].filter(Boolean).join("\n") });
    go(TODAY);
  });
  // An app's own window has none.
  const box = document.getElementById(IDEA_BOX) as HTMLTextAreaElement | null;
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}
