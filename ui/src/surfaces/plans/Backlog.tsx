// Every open plan, each with its progress as it happens.

import { ListTodo, Square } from "lucide-react";
import type { OpenPlan } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button } from "../../kit/Button";
import { useGradual } from "../../kit/gradual";
import { Heading } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { address } from "../../shell/place";
import { useScoped } from "../../shell/scope";
import { askEngineer } from "../change/asking";
import { proposeIdea } from "../today/idea";
import { Go } from "./Go";
import { PlanProgress, PlanSteps } from "./Steps";
import { spent, standingOf } from "./words";

export function Backlog() {
  const backlog = useScoped(useAnswer("backlog", {}), ({ owner }, has) =>
    owner.kind === "build" ? has.build(owner.build) : has.app(owner.app),
  );
  return (
    <div className="screen">
      <Heading title="Backlog" about="Large requests, step by step. Nothing goes live until you have reviewed it." />
      <Answered query={backlog}>
        {(plans) =>
          plans.length > 0 ? (
            <Entries plans={plans} />
          ) : (
            <div className="card">
              <Empty icon={ListTodo} title="No plan is open.">
                <p className="faint">
                  Ask for an app or a change of several parts, and it becomes a plan that you can follow here.
                </p>
                <Button onClick={() => proposeIdea("")}>Build an app</Button>
              </Empty>
            </div>
          )
        }
      </Answered>
    </div>
  );
}

function Entries({ plans }: { plans: OpenPlan[] }) {
  const { drawn, end } = useGradual("backlog", plans);
  return (
    <>
      {drawn.map((open) => (
        <Entry key={JSON.stringify(open.owner)} open={open} />
      ))}
      {end}
    </>
  );
}

function Entry({ open }: { open: OpenPlan }) {
  const [is, word] = standingOf(open);
  // Beneath the steps, so that their models are seen first.
  const starts = open.plan.state === "proposed" && open.owner.kind === "change" && !open.working && !open.asking;
  return (
    <section className="stack backlog-entry" aria-label={open.title}>
      <header className="line wrap">
        <AppTile icon={open.icon} />
        <div className="grow">
          <h2 className="clip">{open.title}</h2>
          <p className="faint clip" title={open.request}>
            {open.request}
          </p>
        </div>
        <Actions open={open} />
      </header>
      <div className="line wrap">
        <Status is={is}>{word}</Status>
        <PlanProgress open={open} />
        <span className="grow" />
        <span className="faint digits">{spent(open.usage)}</span>
      </div>
      {(open.working || open.asking) && (
        <p className="soft clip" role="status">
          {open.note}
        </p>
      )}
      {open.plan.state === "finished" || open.plan.state === "proposed" ? (
        <details className="folded">
          <summary className="soft">{starts ? "Read its steps, and start" : "Its steps"}</summary>
          <div className="stack">
            <PlanSteps open={open} />
            {starts && (
              <Go open={open} look="primary" says="Plan started">
                Start the plan
              </Go>
            )}
          </div>
        </details>
      ) : (
        <PlanSteps open={open} />
      )}
    </section>
  );
}

function Actions({ open }: { open: OpenPlan }) {
  const { owner, plan, working, asking } = open;
  const builds = useAnswer("builds", {}).data;
  const stopBuild = useCommand("build_stop", { says: "Stopped" });
  const stopChange = useCommand("change_stop", { says: "Stopped" });
  const stop = () =>
    owner.kind === "build" ? stopBuild.mutate({ build: owner.build }) : stopChange.mutate({ app: owner.app });
  const app = owner.kind === "change" ? owner.app : builds?.find(({ id }) => id === owner.build)?.app;
  const waits = plan.state === "proposed" && !working;
  return (
    <>
      {working && (
        <Button icon={Square} busy={stopBuild.isPending || stopChange.isPending} onClick={stop}>
          Stop
        </Button>
      )}
      {owner.kind === "build" ? (
        // Its start approves the spec too, so it is started beside that.
        <a className={waits ? "button primary" : "button"} href={address({ at: "build", build: owner.build })}>
          {waits ? "Read the spec" : "Open"}
        </a>
      ) : (
        <Button look={asking ? "primary" : "plain"} onClick={() => askEngineer(owner.app)}>
          {asking ? "Answer" : "Open"}
        </Button>
      )}
      {plan.state === "finished" && !working && app && (
        <a className="button primary" href={address({ at: "review", app, path: "/" })}>
          Review
        </a>
      )}
    </>
  );
}
