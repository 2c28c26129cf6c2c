// Restoring a snapshot: first what it would drop, and only then the restore.

import { type ReactNode, useState } from "react";
import type { App, RestorePreview } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { moment } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { ImpactView } from "./ImpactView";

export type Restoring = {
  /** `ready` is called as the dialog opens. */
  begin: (snapshot: string, ready?: () => void) => void;
  /** The snapshot that is being compared with today's data. */
  comparing: string | null;
  dialog: ReactNode;
};

/** The comparison is asked for once and never refreshed, so the loss that is accepted is the one that was read. */
export function useRestore(app: App): Restoring {
  const compare = useCommand("restore_preview");
  return {
    begin: (snapshot, ready) => compare.mutate({ app: app.id, snapshot }, { onSettled: ready }),
    comparing: compare.isPending ? compare.variables.snapshot : null,
    dialog: compare.data && <RestoreDialog app={app} first={compare.data} onClose={compare.reset} />,
  };
}

function RestoreDialog({ app, first, onClose }: { app: App; first: RestorePreview; onClose: () => void }) {
  const [preview, setPreview] = useState(first);
  const { snapshot, impact, changesRelease, unreadable } = preview;
  const restore = useCommand("restore", {
    done: (restored) => {
      if (restored.status === "stopped") return setPreview(restored.preview);
      toast("ok", `${app.name} is as it was on ${moment(snapshot.at)}`);
      onClose();
    },
  });
  const drops = impact.loss !== null && !unreadable;
  return (
    <Dialog title={`Restore ${app.name} to ${moment(snapshot.at)}?`} onClose={onClose}>
      <div className="stack broad">
        <div className="stack scrolls">
          {unreadable ? (
            <Notice is="warn">
              Today’s database cannot be read, so there is no telling what was written since. It is set aside in the
              app’s folder, not deleted.
            </Notice>
          ) : (
            <>
              <p className="soft">
                {drops ? "These later writes are dropped." : "Nothing that was written since is dropped."}
                {changesRelease && " The release of that time goes live again."} Today’s data is kept as a snapshot
                first, so you can return to it.
              </p>
              <ImpactView impact={impact} restoring />
            </>
          )}
        </div>
        {preview !== first && (
          <Notice is="warn" word="Not restored">
            The data changed while you were reading. Look again.
          </Notice>
        )}
        <div className="dialog-buttons">
          <Button disabled={restore.isPending} onClick={onClose}>
            Cancel
          </Button>
          <Button
            look={drops ? "danger" : "primary"}
            shortcut="mod+enter"
            busy={restore.isPending}
            onClick={() =>
              restore.mutate({ app: app.id, snapshot: snapshot.name, acceptedLoss: impact.loss }, { onError: onClose })
            }
          >
            {drops ? "Drop these and restore" : "Restore"}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
