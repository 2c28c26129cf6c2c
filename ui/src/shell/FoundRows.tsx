// The rows that the palette found, by app.

import { Command } from "cmdk";
import { AppIcon } from "../kit/AppIcon";
import { counted, listed } from "../kit/words";
import { marks } from "./marks";
import { type Found, openRow, type RowSearch } from "./rowSearch";

type Props = { found: Found[]; search: string; onPick: (run: () => unknown) => void };

export function FoundRows({ found, search, onPick }: Props) {
  const marked = (text: string) =>
    marks(text, search).map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece));
  return found.map(({ app, hits, more }) => (
    <Command.Group
      key={app.id}
      value={`rows ${app.id}`}
      heading={more ? `${app.name} · the first ${hits.length}` : app.name}
    >
      {hits.map((hit, at) => (
        <Command.Item
          key={at}
          className="found-row"
          value={`row ${app.id} ${at}`}
          onSelect={() => onPick(() => openRow(app.id, hit, search))}
        >
          <AppIcon name={app.icon} />
          <span className="clip">{marked(hit.title)}</span>
          <span className="grow clip faint">{hit.excerpt && marked(hit.excerpt)}</span>
          <span className="faint">{hit.label}</span>
        </Command.Item>
      ))}
    </Command.Group>
  ));
}

export function SearchNote({ partly, unsearched, searching }: RowSearch) {
  const names = partly.length > 3 ? counted(partly.length, "app") : listed(partly);
  const gaps = [
    partly.length > 0 && `not every row of ${names} was searched`,
    unsearched > 0 && `${counted(unsearched, "app")} not reached`,
  ].filter(Boolean);
  return (
    <p className="search-note faint" role="status" aria-busy={searching}>
      {searching ? "Searching rows…" : gaps.length > 0 && `Stopped early: ${gaps.join("; ")}.`}
    </p>
  );
}
