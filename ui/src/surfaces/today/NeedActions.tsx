// What can be done about each thing that waits for the person.

import type { NeedSubject } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import { appAddress } from "../../shell/navigation";
import { askEngineer } from "../change/asking";
import { BudgetActions } from "../costs/BudgetActions";
import { Open } from "./Open";
import { AutomationActions, ChannelActions, ConnectionActions, FeedActions, RouteActions } from "./ServiceActions";

const CloneActions = lazily(async () => (await import("../clones/CloneActions")).CloneActions);

export function NeedActions({ subject }: { subject: NeedSubject }) {
  const resume = useCommand("run_resume", { says: "Resumed" });
  const acknowledge = useCommand("run_acknowledge", { says: "Marked as seen" });
  const retry = useCommand("build_retry", { says: "Trying again" });
  switch (subject.kind) {
    // Each is drawn in a way of its own.
    case "approval":
    case "item":
    case "task":
      return null;
    case "bot":
      return <Open place={{ at: "bots", bot: subject.bot }} label="Open" />;
    case "signed_out":
      return <Open place={{ at: "connections", connection: subject.connection }} label="Sign in" />;
    case "lapsed_run":
      return (
        <>
          <Button onClick={() => acknowledge.mutate({ run: subject.run.id })}>Dismiss</Button>
          <Button busy={resume.isPending} onClick={() => resume.mutate({ run: subject.run.id })}>
            Resume
          </Button>
        </>
      );
    case "automation":
    case "automation_failed":
    case "automation_off":
      return <AutomationActions subject={subject} />;
    case "route_failing":
      return <RouteActions route={subject.route} />;
    case "connection_failing":
      return <ConnectionActions connection={subject.connection} name={subject.name} />;
    case "channel_failing":
      return <ChannelActions channel={subject.channel} />;
    case "feed_failing":
      return <FeedActions feed={subject.feed} paused={subject.paused} />;
    case "clone":
      return <CloneActions clone={subject.clone} />;
    case "permissions":
      return <Open place={{ at: "permissions", app: subject.app }} label="Set up" />;
    case "unknown_run":
      return (
        <>
          {subject.run.app && (
            <a className="button" href={appAddress(subject.run.app)}>
              Open app
            </a>
          )}
          <Button onClick={() => acknowledge.mutate({ run: subject.run.id })}>Mark as seen</Button>
        </>
      );
    case "broken_config":
      return <Open place={{ at: "settings", page: "models" }} label="Open Settings" />;
    case "build_failed":
      return (
        <>
          <Open place={{ at: "build", build: subject.build }} label="See why" />
          <Button busy={retry.isPending} onClick={() => retry.mutate({ build: subject.build })}>
            Retry
          </Button>
        </>
      );
    case "build_review":
    case "change_review":
      return <Open place={{ at: "review", app: subject.app, path: "/" }} label="Review" />;
    case "change_failed":
      return <Button onClick={() => askEngineer(subject.app)}>See why</Button>;
    case "change_plan":
      return <Button onClick={() => askEngineer(subject.app)}>Read the plan</Button>;
    case "budget":
      return <BudgetActions budget={subject.budget} />;
    case "backups":
      return <Open place={{ at: "settings", page: "backups" }} label="Open Backups" />;
    case "build_question":
      return <Open place={{ at: "build", build: subject.build }} label="Answer" />;
    case "build_spec":
      return <Open place={{ at: "build", build: subject.build }} label="Read the spec" />;
  }
}
