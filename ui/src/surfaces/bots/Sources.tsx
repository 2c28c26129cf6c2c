// Choosing what a bot watches.

import type { UseQueryResult } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import type { BotSource, BotSourceId } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { Answered } from "../../kit/states";
import { CLASSIFICATIONS } from "../../kit/words";
import { address } from "../../shell/place";
import { keyOf } from "./draft";

export function SourceIcon({ id }: { id: BotSourceId }) {
  const apps = useAnswer("apps", {}).data;
  return id.kind === "app" ? <AppIcon name={apps?.find((app) => app.id === id.app)?.icon ?? null} /> : <Cable />;
}

type Props = {
  offered: UseQueryResult<BotSource[]>;
  chosen: BotSourceId[];
  failure?: string;
  onChange: (chosen: BotSourceId[]) => void;
};

export function Sources({ offered, chosen, failure, onChange }: Props) {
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
            <div className="card rows bot-sources">{all.map(row)}</div>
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
