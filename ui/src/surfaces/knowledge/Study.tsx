// Having a model distil or replay a case: where it would go, before anything is sent, and Stop while it works.

import { useState } from "react";
import type { LessonCase, ModelId, Study } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Notice, Status } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { CLASSIFICATIONS } from "../../kit/words";
import { isRefused, Refusal, useRouting } from "../build/RouteChoice";
import { ModelButton } from "../settings/ModelButton";

const DISTIL = {
  title: "Distil a lesson",
  verb: "Distil",
  about:
    "The model is sent the problem and its repair, with your app’s own words hidden, and not your request. Its lesson is provisional until you confirm it.",
};
const REPLAY = {
  title: "Replay the case",
  verb: "Replay",
  about:
    "The model is sent the case’s request and source, and does the work twice: without the lesson and with it. The check judges a scratch copy, so your app is not touched. It takes two to eight calls.",
};

/** With a `lesson` the case is replayed, and otherwise it is distilled. */
export function StudyDialog({ of, lesson, onClose }: { of: LessonCase; lesson?: number; onClose: () => void }) {
  const [chosen, setChosen] = useState<ModelId | null>(null);
  const routing = useRouting(chosen, of.classification);
  const distil = useCommand("case_distil", { says: "Distilled to a provisional lesson", showsFailure: true });
  const replay = useCommand("lesson_replay", { says: "The replay is done", showsFailure: true });
  const { title, verb, about } = lesson === undefined ? DISTIL : REPLAY;
  const model = routing?.model ?? null;
  const confirmed = routing?.verdict === "confirm";
  const start = () => {
    const choice = { model, confirmed };
    const work =
      lesson === undefined ? distil.mutateAsync({ case: of.id, choice }) : replay.mutateAsync({ lesson, choice });
    work.catch(({ code, message }) => code !== "cancelled" && toast("fail", message));
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        <p className="soft">{about}</p>
        <div className="line wrap">
          <ModelButton
            label="Model"
            className="button"
            model={model}
            location={routing?.location ?? null}
            disabled={false}
            onPick={setChosen}
          />
          <span className="faint">Classification: {CLASSIFICATIONS[of.classification].label}</span>
        </div>
        {routing && isRefused(routing) && <Refusal routing={routing} />}
        {confirmed && (
          <Notice is="warn" word="Cloud">
            This will leave your machine. Your yes holds for this one time.
          </Notice>
        )}
        <DialogFoot onCancel={onClose} shortcut={null} disabled={!routing || isRefused(routing)} onClick={start}>
          {confirmed ? `Send and ${verb.toLowerCase()}` : verb}
        </DialogFoot>
      </div>
    </Dialog>
  );
}

export function Studying({ study }: { study: Study }) {
  const stop = useCommand("case_stop", { says: "Stopped" });
  return (
    <div className="line">
      <Status is="running">{study.lesson === null ? "Distilling" : "Replaying"}</Status>
      <Button look="quiet" onClick={() => stop.mutate({ case: study.case })}>
        Stop
      </Button>
    </div>
  );
}
