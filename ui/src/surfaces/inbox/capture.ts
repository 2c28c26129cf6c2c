// The ways into a capture, and its words, which are kept through a restart until the host has taken them.

import type { AskConversation, CaptureSource, Classification } from "../../api/bindings";
import { saved, store } from "../../kit/store";
import { CLASSIFICATIONS } from "../../kit/words";
import { started } from "../../shell/panels";
import { address } from "../../shell/place";

/** `classification` is that of the source, which the capture then starts from. */
export type Source = CaptureSource & { classification?: Classification };

export type Capturing = { text: string; source?: Source; onCaptured?: () => void };

export const CAPTURE_SHORTCUT = "mod+shift+n";
export const capturing = store<Capturing | null>(null);
/** What was typed or said in a dialog that opened blank. */
export const unfinished = saved("capture", "");

/** Nothing is filed until the person has seen it and given it a classification. */
export function openCapture(text = "", source?: Source, onCaptured?: () => void) {
  started.set(true);
  if (!capturing.get()) capturing.set({ text, source, onCaptured });
}

export const fromAsk = ({ id, title, classification }: AskConversation): Source => ({
  title: `Ask: ${title}`,
  address: address({ at: "ask", conversation: id }),
  classification,
});

const ORDER = Object.keys(CLASSIFICATIONS);
export const isLower = (one: Classification, other: Classification) => ORDER.indexOf(one) < ORDER.indexOf(other);
