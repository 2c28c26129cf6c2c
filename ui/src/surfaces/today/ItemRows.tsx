// An item in Needs you: open, started as a task, or hidden.

import { ArrowUpRight, Lock } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { ItemSource, NeededItem, Task } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Status } from "../../kit/Status";
import { when } from "../../kit/time";
import { toast } from "../../kit/toast";
import { appAddress } from "../../shell/navigation";
import { address } from "../../shell/place";
import { OpenTask, StartButton, TaskActions, TaskStatus, taskNote } from "../tasks/parts";

const useUnhide = () => useCommand("item_unhide", { says: "It is back in Needs you" });

export function ItemRow({ item }: { item: NeededItem }) {
  const unhide = useUnhide();
  const hide = useCommand("item_hide", {
    done: (_, args) => toast("ok", `Hid “${item.title}”`, { label: "Undo", run: () => unhide.mutate(args) }),
  });
  return (
    <Row item={item} status={<Status is="needs_you" />}>
      <Button
        look="quiet"
        aria-label={`Hide “${item.title}”`}
        busy={hide.isPending}
        onClick={() => hide.mutate({ item: item.id })}
      >
        Hide
      </Button>
      <StartButton item={item} />
    </Row>
  );
}

export function TaskRow({ task }: { task: Task }) {
  return (
    <Row item={task.item} status={<TaskStatus task={task} />} note={taskNote(task)}>
      <TaskActions task={task} />
      <OpenTask task={task} />
    </Row>
  );
}

export function HiddenRow({ item }: { item: NeededItem }) {
  const unhide = useUnhide();
  return (
    <Row item={item} status={<Status is="off">Hidden</Status>}>
      <Button busy={unhide.isPending} onClick={() => unhide.mutate({ item: item.id })}>
        Show again
      </Button>
    </Row>
  );
}

/** The second half of a double click would land on the row that has moved up. */
export const onlyOnce = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

type RowProps = { item: NeededItem; status: ReactNode; note?: string; children: ReactNode };

function Row({ item, status, note = item.why, children }: RowProps) {
  const { title, raiser, raiserName, source } = item;
  const from = raiser.kind === "bot" ? address({ at: "bots", bot: raiser.bot }) : appAddress(raiser.app);
  return (
    <li tabIndex={-1}>
      {status}
      <div className="grow">
        <h3>{title}</h3>
        {note && <p className="soft">{note}</p>}
        <p className="line wrap faint item-facts">
          <span>
            <a href={from}>{raiserName}</a>
            {raiser.kind === "bot" && `, from ${source.name}`}
          </span>
          <span>{when(item.setFor ?? item.raisedAt)}</span>
          {item.classification === "private_sensitive" && (
            <span className="line">
              <Lock /> Private
            </span>
          )}
          <OpenSource source={source} />
        </p>
      </div>
      <fieldset className="line" aria-label={title} onClickCapture={onlyOnce}>
        {children}
      </fieldset>
    </li>
  );
}

function OpenSource({ source: { name, link } }: { source: ItemSource }) {
  const open = useCommand("open_link");
  if (!link) return null;
  return link.kind === "page" ? (
    <a className="link" href={appAddress(link.app, link.path)}>
      Open in {name}
    </a>
  ) : (
    <button type="button" className="link line" title={link.url} onClick={() => open.mutate({ url: link.url })}>
      Open {link.site} <ArrowUpRight />
    </button>
  );
}
