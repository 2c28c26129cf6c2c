// One build, from the interview to a live app.

import "./build.css";
import { Square, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Build, BuildId } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Heading } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { appAddress, closeTab, TODAY } from "../../shell/navigation";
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
      {failure && (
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
          <SpecSheet spec={spec} build={build} />
          <Approval build={build} />
        </>
      ) : status === "interviewing" || !build.app ? (
        <Interview build={build} />
      ) : (
        <>
          <Criteria criteria={build.criteria} working={build.working} />
          <Log work={build} />
          {spec && (
            <Folded title="The approved spec">
              <SpecSheet spec={spec} build={build} />
            </Folded>
          )}
          {failure && <Reply build={build} label="Feedback on the spec" placeholder="Or ask for something simpler…" />}
        </>
      )}
    </>
  );
}

function Controls({ build }: { build: Build }) {
  const stop = useCommand("build_stop", { says: "Stopped" });
  const discard = useCommand("build_discard", {
    says: "Build discarded",
    done: () => closeTab({ at: "build", build: build.id }, TODAY),
  });
  const [discarding, setDiscarding] = useState(false);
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

function Approval({ build }: { build: Build }) {
  const approve = useCommand("build_approve", { says: "Spec approved" });
  return (
    <div className="approval">
      <Reply
        build={build}
        label="Feedback on the spec"
        placeholder="Anything to change? Say so, and the spec is revised…"
      >
        {(typing) => (
          <Button
            look={typing ? "plain" : "primary"}
            shortcut={typing ? null : "mod+enter"}
            data-command="Approve"
            busy={approve.isPending}
            onClick={() => approve.mutate({ build: build.id })}
          >
            {build.capabilities.length > 0 ? "Approve and grant" : "Approve"}
          </Button>
        )}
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
