// The staged review. All of it is a stranger's text, so none of it is markup or a link.

import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { ResearchEntryId, StagedEntry } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered, Failed } from "../../kit/states";
import { when } from "../../kit/time";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { entries, report, Stop } from "./refreshing";

const FIRST = 8;
const MORE = 100;

export function Staged() {
  const { data, error, refetch } = useAnswer("staged", {});
  if (error) return <Failed message={error.message} retry={refetch} />;
  return data?.length ? <Review all={data} /> : null;
}

function Review({ all }: { all: StagedEntry[] }) {
  // Ids and not a flag, so that an entry that arrives later is never part of an earlier "all".
  const [ticked, setTicked] = useState(new Set<ResearchEntryId>());
  const [shown, setShown] = useState(FIRST);
  const [deleting, setDeleting] = useState(false);
  const chosen = all.map(({ id }) => id).filter((id) => ticked.has(id));
  const isAll = chosen.length === all.length;
  const promote = useCommand("staged_promote", {
    done: ({ filed, followed, problems }) => {
      setTicked(new Set());
      report(
        `Promoted ${entries(filed)}${followed > 0 ? `, and followed ${counted(followed, "feed")}` : ""}`,
        problems,
      );
    },
  });
  const remove = useCommand("staged_delete", { says: (count) => `Deleted ${entries(count)}` });
  const toggle = (id: ResearchEntryId) =>
    setTicked(new Set(ticked.has(id) ? chosen.filter((it) => it !== id) : [...chosen, id]));
  return (
    <Section title="Staged review" about="No search and no agent sees these until you promote them.">
      <div className="card">
        <ul className="rows">
          <li className="research-bar">
            <label className="grow">
              <input
                type="checkbox"
                aria-label="Select all"
                checked={isAll}
                ref={(box) => void (box && Object.assign(box, { indeterminate: chosen.length > 0 && !isAll }))}
                onChange={() => setTicked(new Set(isAll ? [] : all.map(({ id }) => id)))}
              />
              <span className="soft">
                {chosen.length > 0 ? `${chosen.length} of ${all.length} selected` : `${all.length} waiting`}
              </span>
            </label>
            {promote.isPending && <Stop what="promoting" />}
            <Button disabled={chosen.length === 0} busy={remove.isPending} onClick={() => setDeleting(true)}>
              Delete…
            </Button>
            <Button
              disabled={chosen.length === 0}
              busy={promote.isPending}
              onClick={() => promote.mutate({ entries: chosen })}
            >
              Promote
            </Button>
          </li>
          {all.slice(0, shown).map((entry) => (
            <Row key={entry.id} entry={entry} ticked={ticked.has(entry.id)} onTick={() => toggle(entry.id)} />
          ))}
        </ul>
        {all.length > shown && (
          <button type="button" className="show-more soft" onClick={() => setShown(shown + MORE)}>
            Show {Math.min(MORE, all.length - shown)} more
          </button>
        )}
      </div>
      {deleting && (
        <Confirm
          title={`Delete ${entries(chosen.length)}?`}
          verb="Delete"
          danger
          onConfirm={() => remove.mutate({ entries: chosen })}
          onClose={() => setDeleting(false)}
        >
          Deleted entries cannot be brought back, and no feed or agent brings them again.
        </Confirm>
      )}
    </Section>
  );
}

function Row({ entry, ticked, onTick }: { entry: StagedEntry; ticked: boolean; onTick: () => void }) {
  const { title, origin, findings, arrivedAt } = entry;
  const [open, setOpen] = useState(false);
  return (
    <li className="research-staged">
      <label className="grow">
        <input type="checkbox" aria-label={`Select ${title}`} checked={ticked} onChange={onTick} />
        <div className="grow">
          <p className={open || origin.kind === "agent" ? "research-text" : "clip"}>
            <strong>{title}</strong>
          </p>
          <p className="faint research-text">
            <bdi>{origin.kind === "feed" ? origin.name : origin.reason}</bdi> · {when(arrivedAt)}
          </p>
          <p className="line wrap research-findings">
            {origin.kind === "agent" && <Status is="info">Suggested by an agent</Status>}
            {findings.map(({ rule, words }) => (
              <Status key={rule} is="warn">
                {words}
              </Status>
            ))}
          </p>
        </div>
      </label>
      <IconButton
        label={`Inspect ${title}`}
        title="Inspect"
        icon={open ? ChevronDown : ChevronRight}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && <Details entry={entry} />}
    </li>
  );
}

function Details({ entry: { id, origin, link, findings, classification } }: { entry: StagedEntry }) {
  const isAddress = origin.kind === "agent" && !origin.fetched;
  return (
    <dl className="research-details">
      {findings.map(({ rule, words, excerpt }) => (
        <div key={rule}>
          <dt>{words}</dt>
          <dd className="mono">{excerpt}</dd>
        </div>
      ))}
      {link && (
        <div>
          <dt>Address</dt>
          <dd className="mono">{link}</dd>
        </div>
      )}
      <div>
        <dt>If promoted</dt>
        <dd>
          {isAddress ? "The whole address is sent to its site. Its page is scanned, and filed" : "Its text is filed"} as{" "}
          {CLASSIFICATIONS[classification].label}.
        </dd>
      </div>
      {!isAddress && <AsSent entry={id} />}
    </dl>
  );
}

function AsSent({ entry }: { entry: ResearchEntryId }) {
  return (
    <div>
      <dt>As it was sent</dt>
      <dd>
        <Answered query={useAnswer("staged_text", { entry })}>
          {(text) => <pre className="mono">{text || "It has no text."}</pre>}
        </Answered>
      </dd>
    </div>
  );
}
