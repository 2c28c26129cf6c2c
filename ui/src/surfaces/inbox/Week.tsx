// This week's commitments by day, and the ways to all the others.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CalendarCheck } from "lucide-react";
import { useState } from "react";
import type { CommitmentList } from "../../api/bindings";
import { ask, useAnswer } from "../../api/hooks";
import { Heading } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";
import { useScope } from "../../shell/scope";
import { AddCommitment } from "./AddCommitment";
import { CommitmentRows } from "./CommitmentRows";
import { Commitments, PAGE } from "./Commitments";

const VIEWS = { week: "By day", open: "All open", done: "Done" };

export function Week() {
  const project = useScope();
  const [view, setView] = useState<keyof typeof VIEWS>("week");
  const [limit, setLimit] = useState(PAGE / 4);
  const week = useQuery({ ...ask("commitments_week", { project, limit }), placeholderData: keepPreviousData });
  const counts = useAnswer("inbox_counts", { project }).data;
  const later = counts ? counts.open - counts.week : 0;
  const shared = { project, onMore: () => setLimit(limit + PAGE) };
  return (
    <div className="screen">
      <Heading
        title="This week"
        about={week.data?.span ?? "\u00a0"}
        actions={<Segments of="Commitments" choices={VIEWS} value={view} onChange={setView} />}
      />
      {view === "week" ? (
        <>
          <div className="card">
            <AddCommitment project={project} />
          </div>
          <Answered query={week}>
            {({ overdue, days, next }) =>
              [overdue, next, ...days.map(([, list]) => list)].some(({ commitments }) => commitments.length > 0) ? (
                <div className="week">
                  {overdue.commitments.length > 0 && <Group title="Overdue" list={overdue} {...shared} />}
                  {days.map(([{ day, label, date }, list]) => (
                    <Group
                      key={day}
                      title={label}
                      date={date.replace(`${label.slice(0, 3)} `, "")}
                      list={list}
                      {...shared}
                    />
                  ))}
                  {next.commitments.length > 0 && <Group title="Next week" list={next} {...shared} />}
                </div>
              ) : (
                <div className="card">
                  <Empty icon={CalendarCheck} title="Nothing is due this week.">
                    <p className="faint">End a commitment with its day, such as “tomorrow”, “fri” or “in 3 days”.</p>
                  </Empty>
                </div>
              )
            }
          </Answered>
          {later > 0 && (
            <p className="faint week-rest">
              <button type="button" className="link" onClick={() => setView("open")}>
                {counted(later, "commitment")} due after this week, or with no date
              </button>
            </p>
          )}
        </>
      ) : (
        <Commitments key={view} project={project} most={PAGE} shown={view} />
      )}
    </div>
  );
}

type GroupProps = { title: string; date?: string; list: CommitmentList; project?: number; onMore: () => void };

function Group({ title, date, ...rows }: GroupProps) {
  return (
    <section aria-label={title} data-empty={rows.list.commitments.length === 0}>
      <h2>
        {title} <span className="faint">{date}</span>
      </h2>
      <CommitmentRows ofOneDay={!!date} {...rows} />
    </section>
  );
}
