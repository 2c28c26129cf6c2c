// Every bot, and what holds for all their check-ins.

import "../surfaces.css";
import { useScoped } from "../../shell/scope";
import "./bots.css";
import { BellOff, Plus, Radar } from "lucide-react";
import { useEffect } from "react";
import type { Bot } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { GradualRows } from "../../kit/gradual";
import { Heading } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { useStore } from "../../kit/store";
import { when } from "../../kit/time";
import { address } from "../../shell/place";
import { AllCheckIns, useAllOn } from "./AllCheckIns";
import { BotDialog } from "./BotDialog";
import { BotScreen } from "./BotScreen";
import { adding } from "./commands";
import { BotStatus, namesOf } from "./words";

const IDEAS = [
  { name: "Inbox", focus: "Messages from people that need my reply or a decision this week. Ignore newsletters." },
  { name: "Money", focus: "Bills that fall due soon, charges that look wrong, and subscriptions about to renew." },
  { name: "Deadlines", focus: "Things I promised that are due in the next few days and do not look started." },
];

export function Bots({ bot }: { bot?: number }) {
  return <div className="screen">{bot ? <BotScreen key={bot} id={bot} /> : <List />}</div>;
}

function List() {
  const start = useStore(adding);
  const close = () => adding.set(null);
  useEffect(() => () => adding.set(null), []);
  const add = (
    <Button look="primary" icon={Plus} shortcut="n" onClick={() => adding.set({})}>
      New bot
    </Button>
  );
  return (
    <>
      <Heading title="Bots" about="They tell you when something needs you, and otherwise stay quiet." actions={add} />
      <Answered query={useScoped(useAnswer("bots", {}), ({ id }, has) => has.bot(id))}>
        {(bots) =>
          bots.length === 0 ? (
            <NoBots />
          ) : (
            <>
              <GradualRows name="bots" as="div">
                {bots.map((bot) => (
                  <Row key={bot.id} bot={bot} />
                ))}
              </GradualRows>
              <AllCheckIns />
            </>
          )
        }
      </Answered>
      {start && <BotDialog start={start} onClose={close} />}
    </>
  );
}

function NoBots() {
  return (
    <div className="card no-bots">
      <Empty icon={Radar} title="No bots yet.">
        <p className="faint">
          A bot watches the apps and connections that you choose. A check-in only reads, and skips the model when
          nothing is new. Start from one of these, or from nothing.
        </p>
      </Empty>
      <div className="cards">
        {IDEAS.map((idea) => (
          <button key={idea.name} type="button" className="card app-card" onClick={() => adding.set(idea)}>
            <strong>{idea.name}</strong>
            <span className="faint">{idea.focus}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

function Row({ bot }: { bot: Bot }) {
  const { id, name, sources, last, next, muted, paused } = bot;
  const allOn = useAllOn();
  const waiting = useAnswer("needing_bots", {}).data?.filter((bot) => bot === id).length;
  return (
    <a className="bot-row" href={address({ at: "bots", bot: id })}>
      <span className="tile">
        <Radar />
      </span>
      <div className="grow">
        <p className="clip">
          <strong>{name}</strong> <span className="faint">{namesOf(sources) || "No sources"}</span>
        </p>
        <p className="clip soft">{last ? `${when(last.at)} · ${last.text}` : "No check-in yet"}</p>
      </div>
      <div className="bot-standing">
        <p className="line">
          {!!waiting && <Status is="needs_you">{waiting} for you</Status>}
          {muted && (
            <span className="line faint">
              <BellOff /> Muted
            </span>
          )}
          <BotStatus bot={bot} allOn={allOn} />
        </p>
        {next !== null && allOn && !paused && <p className="faint">Next {when(next)}</p>}
      </div>
    </a>
  );
}
