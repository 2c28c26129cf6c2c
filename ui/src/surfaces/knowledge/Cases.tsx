// Repairs that a lesson can be distilled from.

import { useState } from "react";
import type { Knowledge, LessonCase } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { GradualRows } from "../../kit/gradual";
import { Answered } from "../../kit/states";
import { ago } from "../../kit/time";
import { CLASSIFICATIONS } from "../../kit/words";
import { LessonRow } from "./LessonRow";
import { StudyDialog, Studying } from "./Study";

export function Cases({ cases, known }: { cases: LessonCase[]; known: Knowledge }) {
  return (
    <GradualRows name="cases">
      {cases.map((it) => (
        <CaseRow key={it.id} of={it} known={known} />
      ))}
    </GradualRows>
  );
}

function CaseRow({ of, known }: { of: LessonCase; known: Knowledge }) {
  const { id, app, classification, readWeb, mistake, at } = of;
  const [shown, setShown] = useState(false);
  const [open, setOpen] = useState<"distil" | "delete">();
  const close = () => setOpen(undefined);
  const erase = useCommand("case_delete", { says: "Deleted" });
  const study = known.studies.find((study) => study.case === id && study.lesson === null);
  const lesson = known.lessons.find((lesson) => lesson.id === of.lesson && lesson.status !== "retired");
  const facts = [app, ago(at), CLASSIFICATIONS[classification].label, readWeb && "Its run read the web"];
  return (
    <li className="block">
      <div className="line wrap">
        <div className="grow case-words">
          <p className="mono prose">{mistake}</p>
          <p className="faint">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <Button
          look="quiet"
          aria-label={`Details of case ${id}`}
          aria-expanded={shown}
          onClick={() => setShown(!shown)}
        >
          Details
        </Button>
        {study && <Studying study={study} />}
        {!study && !lesson && (
          <Button aria-label={`Distil case ${id}`} onClick={() => setOpen("distil")}>
            Distil
          </Button>
        )}
      </div>
      {shown && (
        <>
          <Evidence id={id} />
          <div>
            <Button onClick={() => setOpen("delete")}>Delete the case</Button>
          </div>
        </>
      )}
      {lesson && (
        <div className="drawn-lesson">
          <LessonRow lesson={lesson} known={known} />
        </div>
      )}
      {open === "distil" && <StudyDialog of={of} onClose={close} />}
      {open === "delete" && (
        <Confirm
          title="Delete this case?"
          verb="Delete"
          danger
          onClose={close}
          onConfirm={() => erase.mutate({ case: id })}
        >
          Any lesson that was drawn from it stays, and can no longer be replayed.
        </Confirm>
      )}
    </li>
  );
}

function Evidence({ id }: { id: number }) {
  return (
    <Answered query={useAnswer("case_evidence", { case: id })}>
      {({ problem, repair }) => (
        <>
          <h3>The problem</h3>
          <pre>{problem}</pre>
          <h3>The repair</h3>
          <pre>{repair}</pre>
        </>
      )}
    </Answered>
  );
}
