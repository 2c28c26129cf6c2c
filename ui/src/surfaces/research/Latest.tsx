// The newest entries that are in the library. Each opens in Find's reader.

import "../surfaces.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Feed } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Select } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Failed } from "../../kit/states";
import { when } from "../../kit/time";
import { address } from "../../shell/place";

const FIRST = 5;
const MORE = 25;

export function Latest({ feeds }: { feeds: Feed[] }) {
  const [chosen, choose] = useState("");
  const [count, setCount] = useState(FIRST);
  const feed = feeds.find(({ id }) => `${id}` === chosen)?.id;
  const latest = useQuery({ ...ask("feed_entries", { feed, count: count + 1 }), placeholderData: keepPreviousData });
  if (latest.error) return <Failed message={latest.error.message} retry={latest.refetch} />;
  if (!latest.data?.length && !feed) return null;
  const all = latest.data ?? [];
  const choices = [
    { value: "", label: "All feeds" },
    ...feeds.map(({ id, name }) => ({ value: `${id}`, label: name })),
  ];
  const filter = feeds.length > 1 && (
    <div className="research-filter">
      <Select aria-label="Entries of" value={`${feed ?? ""}`} choices={choices} onChange={choose} />
    </div>
  );
  return (
    <Section title="Latest" actions={filter}>
      <div className="card">
        <div className="rows">
          {all.length === 0 && <p className="faint">It has brought nothing yet.</p>}
          {all.slice(0, count).map(({ id, note, title, summary, published, filedAt, feed }) => (
            <a
              key={id}
              href={note ? address({ at: "find", query: `${new URLSearchParams({ entry: note })}` }) : undefined}
            >
              <div className="grow">
                <p className="clip">
                  <strong dir="auto">{title}</strong>
                </p>
                <p className="clip faint">
                  <bdi className="soft">{feeds.find((it) => it.id === feed)?.name ?? "Suggested"}</bdi>
                  {summary && ` · ${summary}`}
                </p>
              </div>
              <span className="faint digits research-date">{when(published ?? filedAt)}</span>
            </a>
          ))}
        </div>
        {all.length > count && (
          <button type="button" className="show-more soft" onClick={() => setCount(count + MORE)}>
            Show older entries
          </button>
        )}
      </div>
    </Section>
  );
}
