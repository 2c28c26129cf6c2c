// One schedule: how it stands, what can be done with it, and its history.

import "./agents.css";
import { ChevronDown, ChevronRight, Pause, Pencil, Play } from "lucide-react";
import { useState } from "react";
import type { Automation } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Status } from "../../kit/Status";
import { when } from "../../kit/time";
import { toast } from "../../kit/toast";
import { address, type Place } from "../../shell/place";
import { Firings } from "./Firings";
import { ScheduleDialog } from "./ScheduleDialog";

type Props = { automation: Automation; open: boolean; onToggle: () => void };

export function AutomationRow({ automation, open, onToggle }: Props) {
  const { id, work, title, words, state, status, note, next } = automation;
  const app = useAnswer("apps", {}).data?.find(({ id }) => work.kind === "operation" && id === work.app);
  const [editing, setEditing] = useState(false);
  return (
    <li className="automation">
      <AppTile icon={app?.icon ?? "clock"} />
      <div className="grow">
        <div className="line wrap">
          <h3>{title}</h3>
          <Status is={status}>{state === "paused" && status === "off" ? "Paused" : undefined}</Status>
        </div>
        <p className="soft">
          {words}
          {next[0] !== undefined && <span className="faint"> · next {when(next[0])}</span>}
        </p>
        {note && state !== "paused" && <p className="faint note">{note}</p>}
      </div>
      <div className="line">
        {id !== null && state !== "off" && <Controls id={id} automation={automation} />}
        {state === "off" ? (
          <Button aria-label={`Turn on ${title}`} onClick={() => setEditing(true)}>
            Turn on…
          </Button>
        ) : (
          <IconButton label={`Change when ${title} runs`} icon={Pencil} onClick={() => setEditing(true)} />
        )}
        {id !== null && (
          <IconButton
            label={`History of ${title}`}
            icon={open ? ChevronDown : ChevronRight}
            aria-expanded={open}
            onClick={onToggle}
          />
        )}
      </div>
      {open && id !== null && <Details id={id} automation={automation} />}
      {editing && <ScheduleDialog automation={automation} onClose={() => setEditing(false)} />}
    </li>
  );
}

type Stored = { id: number; automation: Automation };

function Controls({ id, automation: { title, state, status } }: Stored) {
  const run = useCommand("automation_run", {
    done: ({ error }) => (error ? toast("fail", error) : toast("ok", `Ran ${title}`)),
  });
  const pause = useCommand("automation_pause", { says: `Paused ${title}` });
  const resume = useCommand("automation_resume", { says: `Resumed ${title}` });
  const on = state === "on";
  const toggle = on ? pause : resume;
  return (
    <>
      <Button
        aria-label={`Run now: ${title}`}
        busy={run.isPending || status === "running"}
        onClick={() => run.mutate({ id })}
      >
        Run now
      </Button>
      <Button
        icon={on ? Pause : Play}
        aria-label={`${on ? "Pause" : "Resume"} ${title}`}
        busy={toggle.isPending}
        onClick={() => toggle.mutate({ id })}
      >
        {on ? "Pause" : "Resume"}
      </Button>
    </>
  );
}

function sourceOf(work: Automation["work"]): { place: Place; label: string } {
  if (work.kind === "clones") return { place: { at: "tools" }, label: "The code library" };
  if (work.kind === "feeds") return { place: { at: "research" }, label: "Your feeds" };
  return work.kind === "operation"
    ? { place: { at: "permissions", app: work.app }, label: "What the app can reach" }
    : { place: { at: "workflows", workflow: work.workflow }, label: "The workflow's steps" };
}

function Details({ id, automation: { work, title, input, state, next } }: Stored) {
  const off = useCommand("automation_off", { says: `Turned off ${title}` });
  const remove = useCommand("automation_remove", { says: `Removed the schedule of ${title}` });
  const [confirming, setConfirming] = useState(false);
  const given = JSON.stringify(input);
  const source = sourceOf(work);
  return (
    <div className="stack automation-details">
      {next.length > 1 && <p className="soft digits">Next: {next.map((at) => when(at)).join(" · ")}</p>}
      {given !== "{}" && (
        <p className="soft note">
          Input: <span className="mono">{given}</span>
        </p>
      )}
      <Firings id={id} />
      <div className="line">
        <span className="grow">
          <a className="link" href={address(source.place)}>
            {source.label}
          </a>
        </span>
        {state !== "off" && (
          <Button look="quiet" busy={off.isPending} onClick={() => off.mutate({ id })}>
            Turn off
          </Button>
        )}
        <Button look="quiet" busy={remove.isPending} onClick={() => setConfirming(true)}>
          Remove…
        </Button>
      </div>
      {confirming && (
        <Confirm
          title="Remove this schedule?"
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ id })}
          onClose={() => setConfirming(false)}
        >
          {title} stops running by itself, and this history is deleted. What it has done stays.
        </Confirm>
      )}
    </div>
  );
}
