// Choosing what a bot watches.

import type { UseQueryResult } from "@tanstack/react-query";
import { BookOpen, Cable, FolderGit2, Rss } from "lucide-react";
import { useState } from "react";
import type { BotSource, BotSourceId } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { hasWords } from "../../kit/search";
import { Answered } from "../../kit/states";
import { CLASSIFICATIONS } from "../../kit/words";
import { address } from "../../shell/place";
import { keyOf } from "./draft";

const ICONS = { connection: Cable, project: FolderGit2, feed: Rss, corpus: BookOpen };
/** More than this get a search box. */
const FEW = 12;

export function SourceIcon({ id }: { id: BotSourceId }) {
  const apps = useAnswer("apps", {}).data;
  if (id.kind === "app") return <AppIcon name={apps?.find((app) => app.id === id.app)?.icon ?? null} />;
  const Icon = ICONS[id.kind];
  return <Icon />;
}

type Props = {
  offered: UseQueryResult<BotSource[]>;
  chosen: BotSourceId[];
  failure?: string;
  onChange: (chosen: BotSourceId[]) => void;
};

export function Sources({ offered, chosen, failure, onChange }: Props) {
  const [search, setSearch] = useState("");
  const isFound = ({ id, name }: BotSource) => hasWords(`${id.kind} ${name}`, search);
  const row = ({ id, name, classification, problem }: BotSource) => {
    const others = chosen.filter((other) => keyOf(other) !== keyOf(id));
    const ticked = others.length < chosen.length;
    return (
      <label key={keyOf(id)}>
        <input
          type="checkbox"
          aria-label={name}
          checked={ticked}
          onChange={() => onChange(ticked ? others : [...others, id])}
        />
        <SourceIcon id={id} />
        <span className="grow">
          {name}
          {problem && <span className="faint">{problem}</span>}
        </span>
        <span className="faint">{CLASSIFICATIONS[classification].label}</span>
      </label>
    );
  };
  return (
    <fieldset className="field">
      <legend className="bot-label">Sources</legend>
      <Answered query={offered}>
        {(all) =>
          all.length > 0 ? (
            <>
              {all.length > FEW && (
                <input
                  type="search"
                  className="input"
                  aria-label="Find a source"
                  placeholder="Find an app, connection, project or feed…"
                  value={search}
                  onChange={(event) => setSearch(event.target.value)}
                />
              )}
              {all.some(isFound) ? (
                <div className="card rows bot-sources">{all.filter(isFound).map(row)}</div>
              ) : (
                <p className="faint">No source has that name.</p>
              )}
            </>
          ) : (
            <p className="faint">
              There is nothing to watch yet. First{" "}
              <a className="link" href={address({ at: "today" })}>
                build an app
              </a>{" "}
              or{" "}
              <a className="link" href={address({ at: "connections" })}>
                add a connection
              </a>
              .
            </p>
          )
        }
      </Answered>
      {failure && (
        <p className="field-failure" role="alert">
          {failure}
        </p>
      )}
    </fieldset>
  );
}
