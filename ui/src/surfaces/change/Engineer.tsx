// The engineer, beside an app: what was asked, how the work goes, and the box for the next message.

import "../build/build.css";
import "./change.css";
import { Sparkles, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { AppChange, AppId } from "../../api/bindings";
import { command } from "../../api/command";
import { IconButton } from "../../kit/Button";
import { SCROLLS } from "../../kit/focusing";
import { Segments } from "../../kit/Segments";
import { Boundary, Empty } from "../../kit/states";
import { BesideEdge } from "../../shell/BesideEdge";
import type { AppPlace } from "../../shell/place";
import { Cost, Entries, useFollowing } from "../build/Progress";
import { Setback } from "../build/Setback";
import { Knowledge } from "../knowledge/Knowledge";
import { PlanPanel } from "../plans/PlanPanel";
import { WebQuestions } from "../web/WebQuestions";
import { AskBox } from "./AskBox";
import { hideEngineer } from "./asking";
import { DiscardDraft } from "./DiscardDraft";
import { DraftNotice, ReviewLink } from "./DraftNotice";
import { Message } from "./Message";
import { useDraft } from "./useDraft";

type View = "plan" | "log" | "knowledge";

export function Engineer({ place }: { place: AppPlace }) {
  const { app } = place;
  const path = "path" in place ? place.path : undefined;
  const { change, drafted } = useDraft(app);
  // A choice of view lasts until the plan comes or goes.
  const planned = isAtItsPlan(change);
  const [chosen, choose] = useState<{ view: View; at: boolean }>();
  const views: Partial<Record<View, string>> = {
    ...((planned || change?.plan) && { plan: "Plan" }),
    log: "Log",
    knowledge: "Knowledge",
  };
  const view = chosen?.at === planned && chosen.view in views ? chosen.view : planned ? "plan" : "log";
  const [discarding, setDiscarding] = useState(false);
  return (
    <aside className="beside engineer-panel" aria-label="Engineer">
      <BesideEdge />
      <header className="line">
        <h2 className="grow">Engineer</h2>
        {(change || drafted) && (
          <IconButton label="Discard the draft" icon={Trash2} onClick={() => setDiscarding(true)} />
        )}
        <IconButton label="Close the engineer" icon={X} onClick={hideEngineer} />
      </header>
      <Boundary>
        {change && (
          <div className="engineer-views">
            <Segments
              of="Show"
              choices={views as Record<View, string>}
              value={view}
              onChange={(view) => choose({ view, at: planned })}
            />
          </div>
        )}
        {change && view === "plan" ? (
          <div key="plan" className="thread stack" {...SCROLLS}>
            <PlanPanel change={change} />
          </div>
        ) : change && view === "knowledge" ? (
          <div key="knowledge" className="thread stack" {...SCROLLS}>
            <Knowledge kind={change.build === null ? "change" : "build"} id={change.id} />
          </div>
        ) : (
          <Work app={app} path={path ?? "/"} />
        )}
        {change && <WebQuestions {...(change.build === null ? { change: change.id } : { build: change.build })} />}
        {change && (
          <p className="cost faint digits">
            <Cost work={change} />
          </p>
        )}
        <AskBox app={app} path={path} change={change} />
      </Boundary>
      {discarding && <DiscardDraft app={app} isNew={!!change?.build} onClose={() => setDiscarding(false)} />}
    </aside>
  );
}

/** A failure that is not the plan's own is in the log. */
function isAtItsPlan(change: AppChange | null): boolean {
  const state = change?.plan?.state;
  return (
    change?.status === "planned" ||
    state === "stopped" ||
    ((state === "proposed" || state === "running") && !change?.failure)
  );
}

function Work({ app, path }: { app: AppId; path: string }) {
  const { change, resting, drafted } = useDraft(app);
  return (
    <div className="thread stack" {...SCROLLS} {...useFollowing()}>
      {change ? (
        <Thread change={change} />
      ) : (
        resting && (
          <Empty icon={Sparkles} title="Say what you would like to be different.">
            <p className="faint">
              You try the change on a copy of your data first. Nothing goes live until you say so.
            </p>
          </Empty>
        )
      )}
      {change?.failure ? (
        <>
          {/* A stopped plan is taken up beside its steps, where their models show. */}
          {change.plan?.state !== "stopped" && (
            <Setback
              of="change"
              work={change}
              failure={change.failure}
              onRetry={(retry) => command("change_retry", { app, retry })}
            />
          )}
          {drafted && <ReviewLink app={app} path={path} quiet />}
        </>
      ) : (
        resting && change?.status !== "planned" && <DraftNotice app={app} path={path} />
      )}
    </div>
  );
}

function Thread({ change }: { change: AppChange }) {
  return (
    <>
      {change.requests.map((message, index) => (
        <Message key={index} message={message} />
      ))}
      <div className="log" role="log">
        <Entries work={change} />
      </div>
    </>
  );
}
