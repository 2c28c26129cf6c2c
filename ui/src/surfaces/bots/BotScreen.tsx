// One bot: how it stands, what it found, and what it has done.

import { Bell, BellOff, MessageSquare, Pause, Pencil, Play, Radar, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Bot, BotForm } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Heading, Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { goInstead } from "../../shell/navigation";
import { address } from "../../shell/place";
import { talkTo } from "../ask/opening";
import { isRefused, Refusal } from "../build/RouteChoice";
import { WholeList } from "../today/NeedsScreen";
import { useAllOn, useTurnAll } from "./AllCheckIns";
import { BotDialog } from "./BotDialog";
import { CheckIns } from "./CheckIns";
import { CloudYes } from "./CloudYes";
import { useRunNow } from "./commands";
import { Facts } from "./Facts";
import { Numbers } from "./Numbers";
import { BotStatus, interval } from "./words";

export function BotScreen({ id }: { id: number }) {
  return (
    <Answered query={useAnswer("bots", {})}>
      {(bots) => {
        const bot = bots.find((bot) => bot.id === id);
        return bot ? <Loaded bot={bot} /> : <Removed />;
      }}
    </Answered>
  );
}

/** Its tasks and its runs still lead here. */
function Removed() {
  return (
    <Empty icon={Radar} title="This bot has been removed.">
      <a className="button" href={address({ at: "bots" })}>
        All bots
      </a>
    </Empty>
  );
}

function Loaded({ bot }: { bot: Bot }) {
  const { id, name, isOn, paused, pauseReason, muted, routing } = bot;
  const [open, setOpen] = useState<"edit" | "remove">();
  /** The change that waits for a yes to the cloud route. */
  const [unconfirmed, setUnconfirmed] = useState<[BotForm, string]>();
  const close = () => setOpen(undefined);
  const allOn = useAllOn();
  const turnAll = useTurnAll();
  const needs = useAnswer("bot_needs", { bot: id });
  const edit = useCommand("bot_edit", { showsFailure: true });
  const remove = useCommand("bot_remove", { says: `Removed ${name}`, done: () => goInstead({ at: "bots" }) });
  const set = (form: BotForm, says: string) =>
    edit.mutateAsync({ bot: id, form }).then(
      () => toast("ok", says),
      ({ code, message }) => (code === "unconfirmed" ? setUnconfirmed([form, says]) : toast("fail", message)),
    );
  const pause = () => set({ paused: !paused }, `${paused ? "Resumed" : "Paused"} ${name}`);
  const turnOn = () => set({ isOn: true }, `${name} checks in ${interval(bot.minutes).toLowerCase()}`);
  const mute = () =>
    set({ muted: !muted }, muted ? `${name} pings you again` : `${name} is muted. Its items still appear`);
  const confirm = () => setUnconfirmed([{}, `${name} may use the cloud route`]);

  const actions = (
    <div className="line wrap bot-actions">
      <RunNow bot={bot} />
      <Button icon={MessageSquare} onClick={() => talkTo(id)}>
        Talk
      </Button>
      <Button
        look={isOn || paused ? "plain" : "primary"}
        icon={paused ? Play : isOn ? Pause : undefined}
        onClick={isOn || paused ? pause : turnOn}
        data-command={`${paused ? "Resume" : isOn ? "Pause" : "Turn on"} ${name}`}
      >
        {paused ? "Resume" : isOn ? "Pause" : "Turn on"}
      </Button>
      <IconButton
        icon={muted ? BellOff : Bell}
        label={muted ? "Unmute" : "Mute"}
        data-command={`${muted ? "Unmute" : "Mute"} ${name}`}
        onClick={mute}
      />
      <IconButton
        icon={Pencil}
        label="Edit"
        shortcut="e"
        data-command={`Edit ${name}`}
        onClick={() => setOpen("edit")}
      />
      <IconButton icon={Trash2} label="Remove bot" onClick={() => setOpen("remove")} />
    </div>
  );
  const tile = (
    <span className="tile">
      <Radar />
    </span>
  );
  return (
    <>
      <Heading title={name} lead={tile} about={<BotStatus bot={bot} allOn={allOn} />} actions={actions} />
      <div className="stack">
        {paused && pauseReason && (
          <Notice is="needs_you" word="Paused">
            {pauseReason}
          </Notice>
        )}
        {!allOn && (
          <Notice is="off" actions={<Button onClick={() => turnAll(true)}>Turn them on</Button>}>
            Check-ins are off for all bots.
          </Notice>
        )}
        {bot.sources.length === 0 && (
          <Notice is="warn" word="No sources" actions={<Button onClick={() => setOpen("edit")}>Choose sources</Button>}>
            It has nothing to read, so its check-ins are skipped.
          </Notice>
        )}
        {isRefused(routing) && <Refusal routing={routing} />}
        {routing.verdict === "confirm" && (
          <Notice is="warn" word="Cloud" actions={<Button onClick={confirm}>Allow…</Button>}>
            Its model is in the cloud, so it cannot check in until you allow that.
          </Notice>
        )}
        <Facts bot={bot} allOn={allOn} />
      </div>
      <Section title="Needs you">
        <Answered query={needs}>
          {/* That it is paused is said above. */}
          {(needs) => <WholeList needs={needs.filter(({ subject }) => subject.kind !== "bot")} bot={id} />}
        </Answered>
      </Section>
      <CheckIns bot={id} />
      <Numbers bot={id} />
      {open === "edit" && <BotDialog bot={bot} onClose={close} />}
      {open === "remove" && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove"
          danger
          onClose={close}
          onConfirm={() => remove.mutate({ bot: id })}
        >
          Its open items go with it. Tasks that you started stay, and so do its runs in Traces.
        </Confirm>
      )}
      {unconfirmed && (
        <CloudYes
          {...bot}
          onConfirm={() => set({ ...unconfirmed[0], cloudConfirmed: true }, unconfirmed[1])}
          onClose={() => setUnconfirmed(undefined)}
        />
      )}
    </>
  );
}

function RunNow({ bot: { id, name, last } }: { bot: Bot }) {
  const run = useRunNow();
  const stop = useCommand("bot_stop", { says: `Stopped ${name}` });
  // One button throughout, so that it keeps the focus. A double click does not stop what it started.
  return last?.outcome === "running" ? (
    <Button
      icon={Square}
      data-command={`Stop ${name}`}
      onClick={(event) => event.detail < 2 && stop.mutate({ bot: id })}
    >
      Stop
    </Button>
  ) : (
    <Button shortcut="r" busy={run.isPending} onClick={() => run.mutate({ bot: id })}>
      Run now
    </Button>
  );
}
