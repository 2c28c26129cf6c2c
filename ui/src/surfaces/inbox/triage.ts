// What a capture can become with no more questions: a note, or an app idea.

import type { InboxCapture } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { toast } from "../../kit/toast";
import { go } from "../../shell/navigation";
import type { Place } from "../../shell/place";
import { idea, proposeIdea, reviseIdea } from "../today/idea";
import { isLower } from "./capture";

export const placeOfNote = (entry: string): Place => ({ at: "find", query: `${new URLSearchParams({ entry })}` });

export function useTriage({ id: capture, text, classification }: InboxCapture) {
  const note = useCommand("capture_to_note", {
    done: ({ filed }) =>
      filed?.as === "note" &&
      toast("ok", "Filed in the Library", { label: "Open the note", run: () => go(placeOfNote(filed.entry)) }),
  });
  const handed = useCommand("capture_filed", {
    says: "It is in the idea box. Nothing is sent until you build.",
  });
  const back = useCommand("capture_put_back", { says: "It is back in the inbox" });
  const toIdea = () => {
    // The box holds one classification, which must cover all the words in it.
    const before = idea.get();
    if (!before.text.trim() || isLower(before.classification, classification)) reviseIdea({ classification });
    proposeIdea(text);
    handed.mutate({ capture, filed: { as: "idea" } });
  };
  return {
    toNote: () => note.isPending || note.mutate({ capture }),
    toIdea,
    putBack: () => back.mutate({ capture }),
  };
}
