// One screen for deciding on a draft: what it changes, a preview to try, and then Activate, Keep working or Discard.

import "../build/build.css";
import "./review.css";
import { useQuery } from "@tanstack/react-query";
import { FilePen, Sparkles } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import type { AppChange, AppId, Review } from "../../api/bindings";
import { ask, cache, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Notice, Status } from "../../kit/Status";
import { Empty, Failed } from "../../kit/states";
import { useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { useAppName } from "../../shell/names";
import { appAddress, goInstead, here } from "../../shell/navigation";
import { engineerShown } from "../../shell/panels";
import { address } from "../../shell/place";
import { askEngineer, hideEngineer } from "../change/asking";
import { useDraft } from "../change/useDraft";
import { Concerns } from "./Concerns";
import { Decision } from "./Decision";
import { Findings } from "./Findings";
import { Trial } from "./Trial";

type Props = { app: AppId; path: string };

export function ReviewScreen({ app, path }: Props) {
  const { change, resting } = useDraft(app);
  const watching = useStore(engineerShown);
  // The review needs the room. Keep working brings the panel back.
  useLayoutEffect(hideEngineer, []);
  if (resting) return <Rehearsed app={app} path={path} change={change} />;
  if (!change) return null;
  return (
    <div className="review-stand-in">
      <Empty icon={Sparkles} title="The engineer is working on the draft. Its review comes back here.">
        {!watching && <Button onClick={() => askEngineer(app)}>Show the work</Button>}
      </Empty>
    </div>
  );
}

function Rehearsed({ app, path, change }: Props & { change: AppChange | null }) {
  const name = useAppName(app).name;
  const isNew = !!change?.build;
  const question = ask("review", { app });
  const [stopped, setStopped] = useState<string>();
  const [wide, setWide] = useState(false);
  const activate = useCommand("activate", {
    done: (activation) => {
      if (activation.status === "stopped") {
        cache.setQueryData(question.queryKey, activation.review);
        setWide(false);
        return setStopped(activation.reason);
      }
      // A new app's arrival is announced wherever the person is.
      if (!isNew) toast("ok", `The change to ${activation.app.name} is live`);
      // The page as it was must not be drawn again, nor be taken for missing if it is new.
      cache.removeQueries({ queryKey: ["page", { app, stage: "live" }], type: "inactive" });
      const place = here.get();
      if (place.at === "review" && place.app === app) goInstead({ ...place, at: "app" });
    },
  });
  const {
    data: review,
    error,
    refetch,
  } = useQuery({
    ...question,
    gcTime: 0,
    // A rehearsal announces itself even when it fails, so only the person asks again after a failure.
    enabled: ({ state }) => !activate.isPending && state.status !== "error",
  });
  const accept = ({ comparison, impact }: Review) => {
    setStopped(undefined);
    activate.mutate({ app, draft: comparison.draft, acceptedLoss: impact.loss, acceptedTerms: comparison.terms });
  };

  if (error) {
    return (
      <div className="screen">
        <Failed message={error.message} retry={refetch} />
        {!isNew && (
          <a className="link" href={address({ at: "manage", app })}>
            Manage {name}
          </a>
        )}
      </div>
    );
  }
  if (!review) {
    return (
      <div className="review-stand-in">
        {review === undefined ? (
          <Status is="running">{isNew ? "Starting the preview" : "Trying the draft on a copy of your data"}</Status>
        ) : (
          <Empty icon={FilePen} title={`${name} has no draft to review.`}>
            <a className="button" href={appAddress(app)}>
              Open the app
            </a>
          </Empty>
        )}
      </div>
    );
  }
  return (
    <div className="review">
      <header className="line wrap">
        <h1 className="grow clip">{isNew ? `Review ${name}` : `Review the change to ${name}`}</h1>
        <Decision app={app} review={review} activating={activate.isPending} onActivate={accept} />
      </header>
      <Concerns review={review} change={change} onShow={() => setWide(false)} />
      {stopped && (
        <Notice is="warn" word="Not activated">
          {stopped} Here is the review as it now stands.
        </Notice>
      )}
      <div className="review-body">
        {/* Other findings are read from their top. */}
        <Findings key={`${review.comparison.draft} ${review.impact.loss}`} app={app} review={review} change={change} />
        <Trial
          wide={wide}
          onWide={setWide}
          app={app}
          name={name}
          path={path}
          review={review}
          activating={activate.isPending}
        />
      </div>
    </div>
  );
}
