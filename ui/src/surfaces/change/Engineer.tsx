// The engineer, beside an app: what was asked, how the work goes, and the box for the next message.

import "../build/build.css";
import "./change.css";
import { Sparkles, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { AppChange } from "../../api/bindings";
import { command } from "../../api/command";
import { IconButton } from "../../kit/Button";
import { Boundary, Empty } from "../../kit/states";
import { BesideEdge } from "../../shell/BesideEdge";
import type { AppPlace } from "../../shell/place";
import { Cost, Entries, useFollowing } from "../build/Progress";
import { Setback } from "../build/Setback";
import { AskBox } from "./AskBox";
import { hideEngineer } from "./asking";
import { DiscardDraft } from "./DiscardDraft";
import { DraftNotice, ReviewLink } from "./DraftNotice";
import { Message } from "./Message";
import { useDraft } from "./useDraft";

export function Engineer({ place }: { place: AppPlace }) {
  const { app } = place;
  const path = "path" in place ? place.path : undefined;
  const { change, resting, drafted } = useDraft(app);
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
        <div className="thread stack" {...useFollowing()}>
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
              <Setback
                of="change"
                work={change}
                failure={change.failure}
                onRetry={(retry) => command("change_retry", { app, retry })}
              />
              {drafted && <ReviewLink app={app} path={path ?? "/"} quiet />}
            </>
          ) : (
            resting && <DraftNotice app={app} path={path ?? "/"} />
          )}
        </div>
        {change && (
          <p className="cost faint digits">
            <Cost work={change} />
          </p>
        )}
        <AskBox app={app} path={path} change={change} />
      </Boundary>
      {discarding && <DiscardDraft app={app} onClose={() => setDiscarding(false)} />}
    </aside>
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
