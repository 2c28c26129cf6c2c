// What each turn was given: topics of the reference, and lessons with why and what came of each.

import type { Knowledge, Serving, ServingOutcome, TurnKnowledge } from "../../api/bindings";
import { moment } from "../../kit/locale";
import { Status, type StatusName } from "../../kit/Status";
import { address } from "../../shell/place";
import { LessonRow } from "./LessonRow";

const OUTCOMES: Record<ServingOutcome, [StatusName, string]> = {
  pending: ["running", "The turn is going on"],
  avoided: ["ok", "The mistake was not made"],
  recurred: ["warn", "The mistake was made anyway"],
  mended: ["ok", "The problem was then mended"],
  persisted: ["warn", "The problem stayed"],
  finished: ["info", "The turn finished"],
  unknown: ["not_run", "The turn ended before it could tell"],
};

export function Turns({ turns, known }: { turns: TurnKnowledge[]; known: Knowledge }) {
  return turns.map(({ id, run, app, title, topics, servings, at }) => (
    <article key={id} className="card rows">
      <header className="block turn-given">
        <h3 className="clip" title={title}>
          {title}
        </h3>
        <p className="faint">
          {app} · {moment(at)} ·{" "}
          <a className="link" href={address({ at: "traces", run })}>
            Run {run}
          </a>
          {servings.length === 0 && " · No lessons"}
        </p>
        <p className="line wrap">
          <span className="faint">Reference</span>
          {["core", ...topics].map((topic) => (
            <span key={topic} className="badge">
              {topic}
            </span>
          ))}
        </p>
      </header>
      {servings.map((serving) => {
        const lesson = known.lessons.find(({ id }) => id === serving.lesson);
        return (
          lesson && (
            <div key={lesson.id} className="block">
              <LessonRow lesson={lesson} known={known} facts={<Why serving={serving} />} />
            </div>
          )
        );
      })}
    </article>
  ));
}

function Why({ serving: { why, outcome } }: { serving: Serving }) {
  const [status, word] = OUTCOMES[outcome];
  const cues = why.cues.map((cue) => `“${cue}”`).join(", ");
  return (
    <>
      <p className="faint prose">
        {why.mistake === null ? (
          `Served as the request has ${cues}.`
        ) : (
          <>
            Served as a problem has {cues}: <code>{why.mistake}</code>
          </>
        )}
      </p>
      <Status is={status}>{word}</Status>
    </>
  );
}
