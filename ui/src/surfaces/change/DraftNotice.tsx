// Says that a change is under way or waits for the person, and leads to it.

import type { AppId } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Status";
import { address } from "../../shell/place";
import { progressOf } from "../plans/words";
import { askEngineer, hideEngineer } from "./asking";
import { useDraft } from "./useDraft";

/** The preview opens at `path`. */
export function DraftNotice({ app, path }: { app: AppId; path: string }) {
  const { change, drafted } = useDraft(app);
  const show = <Button onClick={() => askEngineer(app)}>Show</Button>;
  if (change?.working && change.plan?.state === "running") {
    const backlog = (
      <a className="button" href={address({ at: "backlog" })}>
        Backlog
      </a>
    );
    return (
      <Notice
        is="running"
        word="Working"
        actions={
          <div className="line">
            {backlog}
            {show}
          </div>
        }
      >
        {progressOf(change.plan)}. You can go on using the app.
      </Notice>
    );
  }
  if (change?.working) {
    return (
      <Notice is="running" word="Working" actions={show}>
        The engineer is drafting your change. You can go on using the app.
      </Notice>
    );
  }
  if (change?.failure) {
    const stopped = change.failure.code === "cancelled";
    return (
      <Notice is={stopped ? "off" : "warn"} word={stopped ? "Stopped" : "Unfinished"} actions={show}>
        The change that you asked for is not finished. The app is as it was.
      </Notice>
    );
  }
  if (change?.status === "planned") {
    return (
      <Notice is="needs_you" word="Plan" actions={show}>
        {change.questions.length > 0
          ? "The engineer has a question about your change."
          : "A plan for your change is ready to read and start."}
      </Notice>
    );
  }
  if (!change && !drafted) return null;
  return (
    <Notice is="needs_you" word="Draft" actions={<ReviewLink app={app} path={path} />}>
      {change
        ? `Your ${change.build ? "app" : "change"} is ready to try.`
        : "This app has edits that wait for your review."}{" "}
      Nothing is live until you activate it.
    </Notice>
  );
}

/** Beside a review that is already open, it only gives that its room back. */
export function ReviewLink({ app, path, quiet }: { app: AppId; path: string; quiet?: boolean }) {
  return (
    <a
      className={quiet ? "button" : "button primary"}
      href={address({ at: "review", app, path })}
      data-command="Review the draft"
      onClick={hideEngineer}
    >
      {quiet ? "Review the draft so far" : "Review"}
    </a>
  );
}
