// Every run, newest first, under the filters in the address.

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Activity, SearchX, TriangleAlert } from "lucide-react";
import { Fragment, memo, useEffect, useRef } from "react";
import type { RunFilter, RunKind, TraceRow } from "../../api/bindings";
import { command } from "../../api/command";
import { arrowsAmong } from "../../kit/arrows";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Heading } from "../../kit/layout";
import { dateFormat, exactTime } from "../../kit/locale";
import { Empty, Failed, Loading } from "../../kit/states";
import { lasting } from "../../kit/time";
import { SearchBox } from "../../renderer/SearchBox";
import { goInstead } from "../../shell/navigation";
import { address } from "../../shell/place";
import { useScope } from "../../shell/scope";
import { CostText } from "../costs/CostText";
import { Export } from "./Export";
import { filterOf, queryOf } from "./filter";
import { KINDS, Outcome, useAppNames } from "./words";

/** The first is about a screenful, as drawing rows is most of the time that the list takes to open. */
const [FIRST_PAGE, LATER_PAGE] = [30, 100];

const dayOf = dateFormat({ dateStyle: "full" });
const show = (filter: RunFilter) => goInstead({ at: "traces", query: queryOf(filter) });

/** After a change the pages are read again in order, each from the end of the last, so none has a gap. */
function useRuns(filter: RunFilter) {
  return useInfiniteQuery({
    queryKey: ["traces", { filter }],
    queryFn: ({ pageParam }) =>
      command("traces", { filter, before: pageParam, limit: pageParam ? LATER_PAGE : FIRST_PAGE }),
    initialPageParam: null as number | null,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
}

export function RunList({ query }: { query?: string }) {
  const filter = { ...filterOf(query), project: useScope() };
  const pages = useRuns(filter);
  const runs = pages.data?.pages.flatMap(({ runs }) => runs);
  const isFiltered = !!queryOf(filter);
  const actions = <Export filter={filter} disabled={!runs?.length} />;
  return (
    <>
      <Heading title="Traces" about="Every run: what it did, who allowed it and what it cost." actions={actions} />
      <div className="stack">
        <Filters filter={filter} />
        {pages.error && <Failed message={pages.error.message} retry={pages.refetch} />}
        {pages.isPending && <Loading />}
        {runs && (
          <div className="card" aria-busy={pages.isPlaceholderData}>
            {runs.length > 0 ? (
              <Runs runs={runs} query={query} />
            ) : isFiltered ? (
              <Empty icon={SearchX} title="No run matches these filters.">
                <Button onClick={() => show({ problems: false })}>Clear filters</Button>
              </Empty>
            ) : (
              <Empty
                icon={Activity}
                title="No runs yet. Ask something, or change a row in an app, and it shows here."
              />
            )}
          </div>
        )}
        {pages.hasNextPage && !pages.error && <Older busy={pages.isFetching} fetch={pages.fetchNextPage} />}
      </div>
    </>
  );
}

/** Presses itself when it is scrolled to. */
function Older({ busy, fetch }: { busy: boolean; fetch: () => unknown }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (busy || !place.current) return;
    const watcher = new IntersectionObserver(([seen]) => seen?.isIntersecting && fetch());
    watcher.observe(place.current);
    return () => watcher.disconnect();
  }, [busy, fetch]);
  return (
    <div ref={place} className="stack">
      <Button look="quiet" onClick={() => fetch()}>
        Show older runs
      </Button>
    </div>
  );
}

function Filters({ filter }: { filter: RunFilter }) {
  const { apps, nameOf } = useAppNames();
  const kinds = Object.entries(KINDS).map(([value, { label }]) => ({ value, label }));
  const ids = new Set([...apps.map(({ id }) => id), ...(filter.app ? [filter.app] : [])]);
  return (
    <search className="line wrap run-filters">
      <SearchBox
        name="runs"
        search={filter.text ?? ""}
        waiting={false}
        onSearch={(text) => show({ ...filter, text })}
      />
      <Select
        aria-label="Kind"
        value={filter.kind ?? ""}
        choices={[{ value: "", label: "All kinds" }, ...kinds]}
        onChange={(kind) => show({ ...filter, kind: kind as RunKind })}
      />
      <Select
        aria-label="App"
        value={filter.app ?? ""}
        choices={[{ value: "", label: "All apps" }, ...[...ids].map((value) => ({ value, label: nameOf(value) }))]}
        onChange={(app) => show({ ...filter, app })}
      />
      <Button
        icon={TriangleAlert}
        aria-pressed={filter.problems}
        onClick={() => show({ ...filter, problems: !filter.problems })}
      >
        Problems
      </Button>
    </search>
  );
}

function Runs({ runs, query }: { runs: TraceRow[]; query?: string }) {
  const { nameOf, titleOfRun } = useAppNames();
  const days = runs.map(({ startedAt }) => new Date(startedAt).toDateString());
  return (
    <ol className="run-list" aria-label="Runs" onKeyDown={arrowsAmong("a")}>
      {runs.map((run, index) => (
        <Fragment key={run.id}>
          {days[index] !== days[index - 1] && <li className="faint run-day">{dayOf(run.startedAt)}</li>}
          <Run run={run} title={titleOfRun(run)} apps={run.apps.map(nameOf).join(" · ")} query={query} />
        </Fragment>
      ))}
    </ol>
  );
}

type RunProps = { run: TraceRow; title: string; apps: string; query?: string };

/** Every step of every run reads the list again, and few of its rows change. */
const Run = memo(({ run, title, apps, query }: RunProps) => {
  const { label, icon: Icon } = KINDS[run.kind];
  return (
    <li>
      <a href={address({ at: "traces", run: run.id, query })}>
        <span className="faint digits">{exactTime(run.startedAt)}</span>
        <span className="line soft roomy">
          <Icon />
          {label}
        </span>
        <span className={run.cost ? "clip" : "clip costless"}>
          {title}{" "}
          <span className="faint">{[!title.endsWith(apps) && apps, run.error].filter(Boolean).join(" · ")}</span>
        </span>
        {run.cost && (
          <span className="faint clip end roomy">
            <CostText cost={run.cost} />
          </span>
        )}
        <span className="faint digits end">{run.endedAt !== null && lasting(run.endedAt - run.startedAt)}</span>
        <Outcome run={run} />
      </a>
    </li>
  );
});
