// Agents → Knowledge: every lesson and case, the mistakes that keep coming back, and the latest turns.

import "./knowledge.css";
import { History, Lightbulb, Repeat, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Knowledge } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { GradualRows } from "../../kit/gradual";
import { Heading } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { Answered, Empty } from "../../kit/states";
import { ago } from "../../kit/time";
import { counted } from "../../kit/words";
import { Cases } from "./Cases";
import { WriteLesson } from "./LessonDialog";
import { LessonRow } from "./LessonRow";
import { Turns } from "./Turns";

const VIEWS = { lessons: "Lessons", cases: "Cases", recurring: "Recurring", turns: "Turns" };
type Props = { known: Knowledge };

export function KnowledgeScreen() {
  const [view, setView] = useState<keyof typeof VIEWS>("lessons");
  const turn = useCommand("lessons_turn", { says: (_, { on }) => (on ? "Lessons are on" : "Lessons are off") });
  const View = { lessons: Lessons, cases: AllCases, recurring: Recurring, turns: LatestTurns }[view];
  return (
    <div className="screen">
      <Heading
        title="Knowledge"
        about="What the engineer has learned from its repairs. A turn is given three lessons at most."
        actions={<WriteLesson />}
      />
      <Answered query={useAnswer("knowledge", {})}>
        {(known) => (
          <div className="stack">
            <div className="line wrap">
              <Segments of="Show" choices={VIEWS} value={view} onChange={setView} />
              <span className="grow" />
              <label className="line">
                <input type="checkbox" checked={known.on} onChange={() => turn.mutate({ on: !known.on })} />
                Serve lessons
              </label>
            </div>
            <View known={known} />
          </div>
        )}
      </Answered>
    </div>
  );
}

const Card = ({ children }: { children: ReactNode }) => <div className="card">{children}</div>;

function Lessons({ known }: Props) {
  const list = (retired: boolean) => {
    const lessons = known.lessons.filter(({ status }) => (status === "retired") === retired);
    return lessons.map((lesson) => (
      <li key={lesson.id} className="block">
        <LessonRow lesson={lesson} known={known} />
      </li>
    ));
  };
  const [current, retired] = [list(false), list(true)];
  const next = known.cases.length > 0 ? "Distil one under Cases, or write your own." : "You can write your own.";
  return (
    <>
      {current.length > 0 ? (
        <GradualRows name="lessons">{current}</GradualRows>
      ) : (
        <Card>
          <Empty icon={Lightbulb} title={`No lessons are in use. ${next}`} />
        </Card>
      )}
      {retired.length > 0 && (
        <details className="retired-lessons">
          <summary className="soft">{retired.length} retired</summary>
          <GradualRows name="retired lessons">{retired}</GradualRows>
        </details>
      )}
    </>
  );
}

function AllCases({ known }: Props) {
  if (known.cases.length > 0) return <Cases cases={known.cases} known={known} />;
  return (
    <Card>
      <Empty icon={Wrench} title="No cases yet. One is kept whenever the engineer repairs a failed edit." />
    </Card>
  );
}

function Recurring({ known }: Props) {
  if (known.recurring.length === 0) {
    return (
      <Card>
        <Empty icon={Repeat} title="No mistake has been made twice." />
      </Card>
    );
  }
  return (
    <>
      <p className="soft">
        A mistake that keeps coming back is better mended in the SDK or its error message than by a lesson. These lines
        leave out your apps’ own words, so they can go in a bug report.
      </p>
      <ul className="card rows">
        {known.recurring.map(({ mistake, times, apps, despiteLesson, lastAt }) => (
          <li key={mistake}>
            <div className="grow">
              <p className="mono prose">{mistake}</p>
              <p className="faint">
                In {counted(apps, "app")} · Last made {ago(lastAt)}
                {despiteLesson > 0 && ` · ${counted(despiteLesson, "time")} since it had a lesson`}
              </p>
            </div>
            <span className="badge digits">{counted(times, "time")}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

function LatestTurns({ known }: Props) {
  return (
    <Answered query={useAnswer("knowledge_turns", {})}>
      {(turns) =>
        turns.length > 0 ? (
          <Turns turns={turns} known={known} />
        ) : (
          <Card>
            <Empty icon={History} title="The engineer has not built or changed anything yet." />
          </Card>
        )
      }
    </Answered>
  );
}
