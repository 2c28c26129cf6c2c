// One lesson, and all that the person can do with it.

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Knowledge, Lesson, Replay, ReplayTrial, ReplayVerdict } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Status, type StatusName } from "../../kit/Status";
import { ago } from "../../kit/time";
import { counted, modelParts } from "../../kit/words";
import { LessonDialog } from "./LessonDialog";
import { StudyDialog, Studying } from "./Study";

const VERDICTS: Record<ReplayVerdict, [StatusName, string]> = {
  better: ["ok", "Better with it"],
  same: ["info", "No different"],
  worse: ["warn", "Worse with it"],
};

/** `facts` stands in for the lesson's own. */
type Props = { lesson: Lesson; known: Knowledge; facts?: ReactNode };

export function LessonRow({ lesson, known, facts = <Facts lesson={lesson} /> }: Props) {
  const { id, advice, status, servable, replays } = lesson;
  const [open, setOpen] = useState<"replace" | "replay" | "delete">();
  const close = () => setOpen(undefined);
  const confirm = useCommand("lesson_confirm", { says: "Confirmed" });
  const retire = useCommand("lesson_retire", { says: "Retired. It is no longer served" });
  const erase = useCommand("lesson_delete", { says: "Deleted" });
  const source = known.cases.find((it) => it.id === lesson.case && it.replayable);
  const study = known.studies.find((study) => study.lesson === id);
  const action = (verb: string, onClick: () => void) => (
    <Button look="quiet" aria-label={`${verb} lesson ${id}`} onClick={onClick}>
      {verb}
    </Button>
  );
  return (
    <div className="lesson">
      <p className="prose">{advice}</p>
      {facts}
      {status === "provisional" && !servable && (
        <p className="soft">Its run read the web, so a page may have shaped it. It is served once you confirm it.</p>
      )}
      {replays.length > 0 && <Replays replays={replays} />}
      {study && <Studying study={study} />}
      <div className="line wrap">
        <Standing lesson={lesson} />
        <div className="line wrap lesson-actions">
          {status !== "confirmed" &&
            action(status === "retired" ? "Restore" : "Confirm", () => confirm.mutate({ lesson: id }))}
          {source && !study && action("Replay", () => setOpen("replay"))}
          {status === "retired" ? (
            <IconButton label={`Delete lesson ${id}`} title="Delete" icon={Trash2} onClick={() => setOpen("delete")} />
          ) : (
            <>
              {action("Replace", () => setOpen("replace"))}
              {action("Retire", () => retire.mutate({ lesson: id }))}
            </>
          )}
        </div>
      </div>
      {open === "replace" && <LessonDialog replaces={lesson} onClose={close} />}
      {open === "replay" && source && <StudyDialog of={source} lesson={id} onClose={close} />}
      {open === "delete" && (
        <Confirm
          title="Delete this lesson?"
          verb="Delete"
          danger
          onClose={close}
          onConfirm={() => erase.mutate({ lesson: id })}
        >
          Its replays and the record of where it was served go with it.
        </Confirm>
      )}
    </div>
  );
}

function Standing({ lesson: { status, servable, replacedBy } }: { lesson: Lesson }) {
  if (status === "retired") return <Status is="off">{replacedBy === null ? "Retired" : "Replaced"}</Status>;
  if (status === "confirmed") return <Status is="ok">Confirmed</Status>;
  return servable ? <Status is="info">Provisional</Status> : <Status is="needs_you">Held</Status>;
}

function Facts({ lesson: { cues, model, tally } }: { lesson: Lesson }) {
  const { served, well, badly } = tally;
  const facts = [
    model === null ? "Written by you" : `Distilled by ${modelParts(model).name}`,
    served === 0 ? "Not served yet" : `Served ${counted(served, "time")}`,
    well > 0 && `${well} went well`,
    badly > 0 && `${badly} went badly`,
  ];
  return (
    <p className="line wrap">
      {cues.split(" ").map((cue) => (
        <span key={cue} className="badge" title="A cue">
          {cue}
        </span>
      ))}
      <span className="faint">{facts.filter(Boolean).join(" · ")}</span>
    </p>
  );
}

function Replays({ replays }: { replays: Replay[] }) {
  const [last] = replays;
  if (!last) return null;
  const [status, word] = VERDICTS[last.verdict];
  const count = (verdict: ReplayVerdict) => replays.filter((replay) => replay.verdict === verdict).length;
  return (
    <div className="replay">
      <p className="line wrap">
        <Status is={status}>{word}</Status>
        <span className="faint">
          Replayed {ago(last.at)} by {modelParts(last.model).name}
        </span>
      </p>
      <dl>
        <Trial way="Without" trial={last.without} />
        <Trial way="With" trial={last.with} />
      </dl>
      <p className="faint">
        {replays.length > 1 &&
          `Of ${replays.length} replays, ${count("better")} went better with it and ${count("worse")} worse. `}
        One replay is weak evidence, as a model answers differently each time.
      </p>
    </div>
  );
}

function Trial({ way, trial: { madeMistake, passed, usage } }: { way: string; trial: ReplayTrial }) {
  return (
    <>
      <dt className="soft">{way}</dt>
      <dd>
        {madeMistake ? "Made the mistake" : "Did not make the mistake"}, {passed ? "passed" : "never passed"} the check.{" "}
        <span className="faint digits">
          {counted(usage.modelCalls, "call")} · {counted(usage.inputTokens + usage.outputTokens, "token")}
        </span>
      </dd>
    </>
  );
}
