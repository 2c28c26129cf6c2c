// Every feed and how it stands, and when they are refreshed.

import { Pause, Pencil, Play, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Feed } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { when } from "../../kit/time";
import { toast } from "../../kit/toast";
import { CLASSIFICATIONS } from "../../kit/words";
import { address } from "../../shell/place";
import { FeedDialog } from "./FeedDialog";
import { entries, ImportFeeds, useRefresh } from "./refreshing";

export function Feeds({ feeds }: { feeds: Feed[] }) {
  const exporting = useCommand("feeds_export", { done: (name) => name && toast("ok", `Wrote ${name}`) });
  const actions = (
    <>
      <ImportFeeds look="quiet">Import…</ImportFeeds>
      <Button look="quiet" busy={exporting.isPending} onClick={() => exporting.mutate({})}>
        Export…
      </Button>
    </>
  );
  return (
    <Section title="Feeds" about={<Schedule />} actions={actions}>
      <ul className="card rows">
        {feeds.map((feed) => (
          <Row key={feed.id} feed={feed} />
        ))}
      </ul>
    </Section>
  );
}

function Schedule() {
  const all = useAnswer("automations", {}).data;
  const schedule = all?.find(({ work }) => work.kind === "feeds");
  const start = useCommand("automation_set", { says: "Feeds are refreshed every hour" });
  if (!all) return "\u00a0";
  if (!schedule)
    return (
      <button
        type="button"
        className="link"
        onClick={() => start.mutate({ work: { kind: "feeds" }, cadence: "hourly" })}
      >
        Refresh them every hour
      </button>
    );
  const [next] = schedule.next;
  return (
    <>
      {next === undefined ? "Refreshed only by hand" : `${schedule.words} · next ${when(next)}`} ·{" "}
      <a className="link" href={address({ at: "automations", schedule: schedule.id ?? undefined })}>
        Change
      </a>
    </>
  );
}

function Row({ feed }: { feed: Feed }) {
  const { id, name, host, classification, paused, problem, filed, checkedAt } = feed;
  const [open, setOpen] = useState<"edit" | "remove">();
  const close = () => setOpen(undefined);
  const refresh = useRefresh();
  const edit = useCommand("feed_edit", { says: (now) => `${now.paused ? "Paused" : "Resumed"} ${name}` });
  const facts = [host, entries(filed), CLASSIFICATIONS[classification].label];
  return (
    <li>
      <div className="grow">
        <p className="clip">
          <strong>{name}</strong>
        </p>
        <p className="clip faint">{facts.concat(checkedAt ? `checked ${when(checkedAt)}` : []).join(" · ")}</p>
        {problem && <p className="soft research-text">{problem}</p>}
      </div>
      {paused ? <Status is="off">Paused</Status> : <Status is={problem ? "fail" : checkedAt ? "ok" : "not_run"} />}
      <div className="research-tools">
        <IconButton
          label={`Refresh ${name}`}
          icon={RefreshCw}
          busy={refresh.isPending}
          onClick={() => refresh.mutate(id)}
        />
        <IconButton
          label={`${paused ? "Resume" : "Pause"} ${name}`}
          icon={paused ? Play : Pause}
          onClick={() => edit.mutate({ feed: id, changes: { paused: !paused }, confirmed: false })}
        />
        <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => setOpen("edit")} />
        <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setOpen("remove")} />
      </div>
      {open === "edit" && <FeedDialog feed={feed} onClose={close} />}
      {open === "remove" && <Remove feed={feed} onClose={close} />}
    </li>
  );
}

function Remove({ feed: { id, name, filed, held }, onClose }: { feed: Feed; onClose: () => void }) {
  const [withEntries, setWithEntries] = useState(false);
  const remove = useCommand("feed_remove", { says: `Removed ${name}` });
  const confirm = () => remove.mutate({ feed: id, entries: withEntries });
  return (
    <Confirm title={`Remove ${name}?`} verb="Remove" danger onConfirm={confirm} onClose={onClose}>
      It is no longer refreshed{held > 0 && ", and what it has waiting for review is deleted"}.
      {filed > 0 && (
        <label className="line research-option">
          <input type="checkbox" checked={withEntries} onChange={() => setWithEntries(!withEntries)} />
          Delete its {entries(filed)} from the library too
        </label>
      )}
    </Confirm>
  );
}
