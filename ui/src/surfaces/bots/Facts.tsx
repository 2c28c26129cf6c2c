// A bot's last result and next time, and how it is set up.

import type { Bot, BotSourceId } from "../../api/bindings";
import { Status } from "../../kit/Status";
import { when } from "../../kit/time";
import { CLASSIFICATIONS, LOCATIONS, modelParts } from "../../kit/words";
import { address, type Place } from "../../shell/place";
import { OpenInLab } from "../lab/promote/opening";
import { keyOf } from "./draft";
import { SourceIcon } from "./Sources";
import { interval } from "./words";

function placeOf(id: BotSourceId): Place {
  if (id.kind === "app") return { at: "app", app: id.app, path: "/" };
  if (id.kind === "connection") return { at: "connections", connection: id.connection };
  if (id.kind === "project") return { at: "project", project: id.project };
  return { at: id.kind === "feed" ? "research" : "find" };
}

export function Facts({ bot, allOn }: { bot: Bot; allOn: boolean }) {
  const { last, next, focus, sources, routing, isOn, paused, muted, minutes } = bot;
  const model = routing.model ? modelParts(routing.model) : undefined;
  const held = !isOn
    ? "Only when you press Run now"
    : paused
      ? "None while it is paused"
      : !allOn && "None while all are off";
  return (
    <dl className="card padded setup bot-facts">
      <dt>Last result</dt>
      <dd aria-live="polite">
        {last ? last.text : "No check-in yet"} {last && <span className="faint">{when(last.at)}</span>}
      </dd>
      <dt>Next</dt>
      <dd>
        {held || (next !== null && when(next))} {isOn && <span className="faint">{interval(minutes)}</span>}
      </dd>
      <dt>Focus</dt>
      <dd className="line bot-focus">
        <span className="grow prose">{focus || <span className="soft">Anything that needs you</span>}</span>
        <OpenInLab source={{ kind: "bot", bot: bot.id }} look="quiet" data-command="Open the focus in the Lab" />
      </dd>
      <dt>Sources</dt>
      <dd className="line wrap">
        {sources.length === 0 && "None"}
        {sources.map(({ id, name }) => (
          <a key={keyOf(id)} className="line" href={address(placeOf(id))}>
            <SourceIcon id={id} />
            {name}
          </a>
        ))}
      </dd>
      {sources.map(
        ({ id, name, problem }) =>
          problem && (
            <dd key={keyOf(id)} className="soft">
              <Status is="warn">Cannot read {name}</Status> {problem}
            </dd>
          ),
      )}
      <dt>Model</dt>
      <dd>
        {model ? model.name : "None"}{" "}
        <span className="faint">
          {[
            model?.route,
            routing.location && LOCATIONS[routing.location],
            CLASSIFICATIONS[routing.classification].label,
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </dd>
      {muted && (
        <>
          <dt>Pings</dt>
          <dd>
            Muted <span className="faint">Its items still appear in Needs you</span>
          </dd>
        </>
      )}
    </dl>
  );
}
