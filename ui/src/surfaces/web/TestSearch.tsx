// One search of the person's own, which shows what the engineer would be given.

import { type FormEvent, useState } from "react";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";

export function TestSearch({ sentTo }: { sentTo: string | null }) {
  const [query, setQuery] = useState("");
  const search = useCommand("web_search", { showsFailure: true });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    search.mutate({ query });
  };
  const hits = search.data?.hits;
  return (
    <Section title="Test" about={`Sends one search to ${sentTo}, and shows what the engineer would get.`}>
      <form className="line" onSubmit={submit}>
        <input
          className="input grow"
          aria-label="Test search"
          placeholder="exchange rates API"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <Button type="submit" disabled={!query.trim()} busy={search.isPending}>
          Search
        </Button>
      </form>
      {search.error && <Notice is="fail">{search.error.message}</Notice>}
      {hits?.length === 0 && <Notice is="info">The engine answered, and found nothing for those words.</Notice>}
      {!!hits?.length && (
        <ul className="card rows" aria-label="Results">
          {hits.map(({ title, url, snippet }) => (
            <li key={url}>
              <div className="grow">
                <p className="prose">{title}</p>
                <p className="prose faint">
                  <code>{url}</code>
                </p>
                <p className="prose soft">{snippet}</p>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
