// What a capture can become with no more questions: a note, or an app idea.

import type { InboxCapture } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { toast } from "../../kit/toast";
import { go, selectProject } from "../../shell/navigation";
import type { Place } from "../../shell/place";
import { proposeIdea } from "../today/idea";

export const placeOfNote = (entry: string): Place => ({ at: "find", query: `${new URLSearchParams({ entry })}` });

export function useTriage({ id: capture, text, classification, project }: InboxCapture) {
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
    // A build belongs to the selected project.
    if (project !== null) selectProject(project, true);
    proposeIdea(text, classification);
    handed.mutate({ capture, filed: { as: "idea" } });
  };
  return {
    toNote: () => note.isPending || note.mutate({ capture }),
    toIdea,
    putBack: () => back.mutate({ capture }),
  };
}
