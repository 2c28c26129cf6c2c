// What can be done in Needs you about a service that fails, or an automation that is not running.

import type { FeedId, NeedSubject } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { toast } from "../../kit/toast";
import { Open } from "./Open";

/** Trying again says how it went, as a row that stays would otherwise look untouched. */
const tell = (fault: string | null | undefined, well: string) => toast(fault ? "fail" : "ok", fault || well);

export function RouteActions({ route }: { route: string }) {
  const dismiss = useCommand("route_dismiss", { says: "Dismissed" });
  const retry = useCommand("route_try", { says: `Route ${route} answers` });
  return (
    <>
      <Button look="quiet" onClick={() => dismiss.mutate({ route })}>
        Dismiss
      </Button>
      <Open place={{ at: "settings", page: "models" }} label="Open Settings" />
      <Button busy={retry.isPending} onClick={() => retry.mutate({ route })}>
        Try again
      </Button>
    </>
  );
}

export function ConnectionActions({ connection, name }: { connection: number; name: string }) {
  const turn = useCommand("connection_turn", { says: `${name} is off` });
  const test = useCommand("connection_test", { done: ({ fault }) => tell(fault?.message, `${name} answers`) });
  return (
    <>
      <Button look="quiet" onClick={() => turn.mutate({ connection, on: false })}>
        Turn off
      </Button>
      <Open place={{ at: "connections", connection }} label="Open" />
      <Button busy={test.isPending} onClick={() => test.mutate({ connection })}>
        Test again
      </Button>
    </>
  );
}

export function ChannelActions({ channel }: { channel: string }) {
  const test = useCommand("ping_channel_test", {
    done: ({ outcome, note }) => tell(outcome === "sent" ? null : note, `A test reached ${channel}`),
  });
  return (
    <>
      <Open place={{ at: "settings", page: "notifications" }} label="Open Settings" />
      <Button busy={test.isPending} onClick={() => test.mutate({ channel })}>
        Send a test
      </Button>
    </>
  );
}

export function FeedActions({ feed, paused }: { feed: FeedId; paused: boolean }) {
  const pause = useCommand("feed_edit", { says: ({ name }) => `Paused ${name}` });
  const retry = useCommand("feeds_refresh", { done: ({ problems }) => tell(problems[0], "The feed answers") });
  return (
    <>
      <Button look="quiet" onClick={() => pause.mutate({ feed, changes: { paused: true }, confirmed: false })}>
        {paused ? "Keep paused" : "Pause"}
      </Button>
      <Open place={{ at: "research" }} label="Open" />
      {!paused && (
        <Button busy={retry.isPending} onClick={() => retry.mutate({ feed })}>
          Try again
        </Button>
      )}
    </>
  );
}

type OfAutomation = Extract<NeedSubject, { schedule: number }>;

export function AutomationActions({ subject: { kind, schedule: id } }: { subject: OfAutomation }) {
  const dismiss = useCommand("automation_dismiss", { says: kind === "automation_off" ? "It stays off" : "Dismissed" });
  const off = useCommand("automation_off", { says: "It is off" });
  const resume = useCommand("automation_resume", { says: "It is on again" });
  const run = useCommand("automation_run", { done: ({ error }) => tell(error, "It ran") });
  const [quiet, settle, verb, mend] = (
    {
      automation: ["Turn off", off, "Resume", resume],
      automation_failed: ["Dismiss", dismiss, "Run again", run],
      automation_off: ["Keep off", dismiss, "Turn on", resume],
    } as const
  )[kind];
  return (
    <>
      <Button look="quiet" onClick={() => settle.mutate({ id })}>
        {quiet}
      </Button>
      <Open place={{ at: "automations", schedule: id }} label="Open" />
      <Button busy={mend.isPending} onClick={() => mend.mutate({ id })}>
        {verb}
      </Button>
    </>
  );
}
