// Asks before a draft is given up.

import type { AppId } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Confirm } from "../../kit/Dialog";
import { closeTab, goInstead, here, TODAY } from "../../shell/navigation";

/** `isNew` is for an app that has never been live, of which nothing is then left. */
export function DiscardDraft({ app, isNew, onClose }: { app: AppId; isNew: boolean; onClose: () => void }) {
  const discard = useCommand("draft_discard", {
    says: isNew ? "Build discarded" : "Draft discarded",
    done: () => {
      if (isNew) closeTab({ at: "review", app, path: "/" }, TODAY);
      else if (here.get().at === "review") goInstead({ at: "app", app, path: "/" });
    },
  });
  return (
    <Confirm
      title={isNew ? "Discard this new app?" : "Discard this draft?"}
      verb="Discard"
      danger
      onConfirm={() => discard.mutate({ app })}
      onClose={onClose}
    >
      {isNew
        ? "Its conversation, spec and draft will be gone. Your apps are not touched."
        : "The app and your data stay as they are. Its files go back to the live release, and the draft stays in their git history."}
    </Confirm>
  );
}
