// Deleting what an app no longer needs, which is listed first.

import { Eraser } from "lucide-react";
import type { App, Prunable, Pruning } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { moment } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted, fileSize } from "../../kit/words";

const KINDS = { snapshot: "Snapshot", release: "Old release", file: "Unused attachment" };

const total = (items: Prunable[]) => fileSize(items.reduce((sum, item) => sum + item.bytes, 0));

export function Prune({ app }: { app: App }) {
  const list = useCommand("prune");
  return (
    <>
      <Button
        look="quiet"
        icon={Eraser}
        data-command="Prune"
        busy={list.isPending}
        onClick={() => list.mutate({ app: app.id, yes: false })}
      >
        Prune…
      </Button>
      {list.data && <PruneDialog app={app} listed={list.data} onClose={list.reset} />}
    </>
  );
}

function PruneDialog({ app, listed, onClose }: { app: App; listed: Pruning; onClose: () => void }) {
  const { items, skipped } = listed;
  const prune = useCommand("prune", {
    says: ({ items }) => `Deleted ${counted(items.length, "item")}, ${total(items)} in all`,
    done: ({ skipped }) => {
      for (const why of skipped) toast("fail", why);
    },
  });
  return (
    <Dialog title={`Prune ${app.name}`} onClose={onClose}>
      <div className="stack broad">
        <div className="stack scrolls">
          <p className="soft">It always keeps the live release, the last two snapshots and the last seven days.</p>
          {skipped.map((why) => (
            <Notice key={why} is="warn">
              {why}
            </Notice>
          ))}
          {items.length > 0 ? (
            <ul className="card rows compact">
              {items.map(({ kind, name, at, bytes }) => (
                <li key={name} title={name}>
                  <span className="grow">{KINDS[kind]}</span>
                  <span className="soft digits">{moment(at)}</span>
                  <span className="soft digits size">{fileSize(bytes)}</span>
                </li>
              ))}
            </ul>
          ) : (
            <div className="card">
              <Empty icon={Eraser} title="There is nothing to prune." />
            </div>
          )}
        </div>
        <div className="dialog-buttons">
          <Button disabled={prune.isPending} onClick={onClose}>
            {items.length > 0 ? "Cancel" : "Close"}
          </Button>
          {items.length > 0 && (
            <Button
              look="danger"
              busy={prune.isPending}
              onClick={() => prune.mutate({ app: app.id, yes: true }, { onSettled: onClose })}
            >
              Delete {counted(items.length, "item")} for good ({total(items)})
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
