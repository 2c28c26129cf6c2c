// One build, from the interview to a live app.

import "./build.css";
import { Square, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Build, BuildId, OpenPlan } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Heading, Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { appAddress, closeTab, go, TODAY } from "../../shell/navigation";
import { ReviewLink } from "../change/DraftNotice";
import { Knowledge } from "../knowledge/Knowledge";
import { Go } from "../plans/Go";
import { PlanProgress, PlanSteps, WithPlan } from "../plans/Steps";
import { WebQuestions } from "../web/WebQuestions";
import { Conversation, Interview, Reply } from "./Interview";
import { Criteria, Facts, Log, Steps } from "./Progress";
import { Setback } from "./Setback";
import { SpecSheet } from "./SpecSheet";

export function BuildScreen({ id }: { id: BuildId }) {
  const build = useAnswer("build", { build: id });
  return (
    <div className="screen build">
      <Answered query={build}>{(build) => <BuildView build={build} />}</Answered>
    </div>
  );
}

function BuildView({ build }: { build: Build }) {
  const { spec, status, failure, conversation } = build;
  // What the engineer has said since the person last spoke, such as that the model can build only part of it.
  const aboutSpec = conversation.slice(conversation.findLastIndex(({ speaker }) => speaker === "person") + 1);
  const owner = { kind: "build", build: build.id } as const;
  const isPlanned = !!build.plan;
  useReviewOnArrival(build);
  return (
    <>
      <Heading
        lead={<AppTile icon={spec?.icon ?? "hammer"} />}
        title={spec?.name ?? "New app"}
        actions={<Controls build={build} />}
      />
      <div className="card rows">
        <Steps build={build} />
        <Facts work={build} />
      </div>
      <WebQuestions build={build.id} />
      {failure && build.plan?.state !== "stopped" && (
        <Setback
          of="build"
          work={build}
          failure={failure}
          onRetry={(retry) => command("build_retry", { build: build.id, retry })}
        />
      )}
      {status === "ready" && spec ? (
        <>
          <Folded title="Your request and answers">
            <Conversation build={build} />
          </Folded>
          {aboutSpec.length > 0 && <Notice is="info">{aboutSpec.map(({ text }) => text).join("\n")}</Notice>}
          {isPlanned ? (
            <WithPlan owner={owner}>
              {(open) => (
                <>
                  <div className="spec-and-plan">
                    <Section title="Spec" about="What the app will be.">
                      <SpecSheet spec={spec} build={build} />
                    </Section>
                    <Section title="Plan" about="Built one step at a time. You review the app before it goes live.">
                      <PlanSteps open={open} />
                    </Section>
                  </div>
                  <Approval build={build} open={open} />
                </>
              )}
            </WithPlan>
          ) : (
            <>
              <SpecSheet spec={spec} build={build} />
              <Approval build={build} />
            </>
          )}
        </>
      ) : status === "interviewing" || !build.app ? (
        <Interview build={build} />
      ) : (
        <>
          {isPlanned ? (
            <WithPlan owner={owner}>
              {(open) => (
                <Section title="Plan" actions={<PlanProgress open={open} />}>
                  <PlanSteps open={open} />
                </Section>
              )}
            </WithPlan>
          ) : (
            <Criteria criteria={build.criteria} working={build.working} />
          )}
          <Log work={build} />
          <Folded title="Knowledge: what each turn was given">
            <Knowledge kind="build" id={build.id} />
          </Folded>
          {spec && (
            <Folded title="The approved spec">
              <SpecSheet spec={spec} build={build} />
            </Folded>
          )}
          {failure && !isPlanned && build.requests.length === 0 && (
            <Reply build={build} label="Feedback on the spec" placeholder="Or ask for something simpler…" />
          )}
        </>
      )}
    </>
  );
}

/** Someone who watches the work end is taken to its review. */
function useReviewOnArrival({ status, working, app }: Build) {
  const watched = useRef(false);
  useEffect(() => {
    if (watched.current && status === "review" && !working && app) go({ at: "review", app, path: "/" });
    watched.current = working;
  }, [status, working, app]);
}

function Controls({ build }: { build: Build }) {
  const stop = useCommand("build_stop", { says: "Stopped" });
  const discard = useCommand("build_discard", {
    says: "Build discarded",
    done: () => closeTab({ at: "build", build: build.id }, TODAY),
  });
  const [discarding, setDiscarding] = useState(false);
  const reviewable = !build.working && (build.status === "review" || build.requests.length > 0);
  if (build.status === "live" && build.app) {
    return (
      <a className="button primary" href={appAddress(build.app)}>
        Open app
      </a>
    );
  }
  return (
    <>
      {build.working && (
        <Button icon={Square} shortcut="mod+." data-command="Stop" onClick={() => stop.mutate({ build: build.id })}>
          Stop
        </Button>
      )}
      {reviewable && build.app && <ReviewLink app={build.app} path="/" quiet={build.status !== "review"} />}
      <IconButton label="Discard" icon={Trash2} data-command="Discard this build" onClick={() => setDiscarding(true)} />
      {discarding && (
        <Confirm
          title="Discard this build?"
          verb="Discard"
          danger
          onConfirm={() => discard.mutate({ build: build.id })}
          onClose={() => setDiscarding(false)}
        >
          Its conversation, spec and draft will be gone. Your apps are not touched.
        </Confirm>
      )}
    </>
  );
}

/** One click approves the spec, and starts its plan if it has one. */
function Approval({ build, open }: { build: Build; open?: OpenPlan }) {
  const approve = useCommand("build_approve", { says: "Spec approved" });
  return (
    <div className="spec-approval">
      <Reply
        build={build}
        label="Feedback on the spec"
        placeholder="Anything to change? Say so, and the spec is revised…"
      >
        {(typing) => {
          const button = {
            look: typing ? "plain" : "primary",
            shortcut: typing ? null : "mod+enter",
            "data-command": "Approve",
          } as const;
          return open ? (
            <Go {...button} open={open} says="Spec approved">
              {build.capabilities.length > 0 ? "Approve, grant and start" : "Approve and start"}
            </Go>
          ) : (
            <Button {...button} busy={approve.isPending} onClick={() => approve.mutate({ build: build.id })}>
              {build.capabilities.length > 0 ? "Approve and grant" : "Approve"}
            </Button>
          );
        }}
      </Reply>
    </div>
  );
}

function Folded({ title, children }: { title: string; children: React.ReactNode }) {
  return (
    <details className="folded">
      <summary>{title}</summary>
      {children}
    </details>
  );
}
