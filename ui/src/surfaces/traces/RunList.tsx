// Every run, newest first, under the filters in the address.

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Activity, Download, SearchX, TriangleAlert } from "lucide-react";
import { Fragment, type KeyboardEvent } from "react";
import type { RunFilter, RunKind, TraceRow } from "../../api/bindings";
import { command } from "../../api/command";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Heading } from "../../kit/layout";
import { Empty, Failed, Loading } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { SearchBox } from "../../renderer/SearchBox";
import { goInstead } from "../../shell/navigation";
import { address } from "../../shell/place";
import { CostText } from "../costs/CostText";
import { filterOf, queryOf } from "./filter";
import { dayOf, KINDS, lasting, Outcome, timeOf, useAppNames } from "./words";

const show = (filter: RunFilter) => goInstead({ at: "traces", query: queryOf(filter) });

/** After a change the pages are read again in order, each from the end of the last, so none has a gap. */
function useRuns(filter: RunFilter) {
  return useInfiniteQuery({
    queryKey: ["traces", { filter }],
    queryFn: ({ pageParam }) => command("traces", { filter, before: pageParam }),
    initialPageParam: null as number | null,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
}

export function RunList({ query }: { query?: string }) {
  const filter = filterOf(query);
  const pages = useRuns(filter);
  const runs = pages.data?.pages.flatMap(({ runs }) => runs);
  const isFiltered = !!queryOf(filter);
  const save = useCommand("traces_export", {
    done: (done) => done && toast("ok", `Exported ${counted(done.runs, "run")} to ${done.file}`),
  });
  const actions = (
    <Button
      icon={Download}
      data-command="Export runs"
      disabled={!runs?.length}
      busy={save.isPending}
      onClick={() => save.mutate({ filter })}
    >
      {isFiltered ? "Export these…" : "Export…"}
    </Button>
  );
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
        {pages.hasNextPage && (
          <Button look="quiet" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
            Show older runs
          </Button>
        )}
      </div>
    </>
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

function moveByArrows(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll("a")];
  rows[rows.indexOf(event.target as HTMLAnchorElement) + step]?.focus();
}

function Runs({ runs, query }: { runs: TraceRow[]; query?: string }) {
  const { nameOf } = useAppNames();
  const days = runs.map(({ startedAt }) => new Date(startedAt).toDateString());
  return (
    <ol className="run-list" aria-label="Runs" onKeyDown={moveByArrows}>
      {runs.map((run, index) => {
        const { label, icon: Icon } = KINDS[run.kind];
        return (
          <Fragment key={run.id}>
            {days[index] !== days[index - 1] && <li className="faint run-day">{dayOf(run.startedAt)}</li>}
            <li>
              <a href={address({ at: "traces", run: run.id, query })}>
                <span className="faint digits">{timeOf(run.startedAt)}</span>
                <span className="line soft roomy">
                  <Icon />
                  {label}
                </span>
                <span className="clip">
                  {run.title}{" "}
                  <span className="faint">{[...run.apps.map(nameOf), run.error].filter(Boolean).join(" · ")}</span>
                </span>
                <span className="faint clip end roomy">{run.cost && <CostText cost={run.cost} />}</span>
                <span className="faint digits end">{run.endedAt !== null && lasting(run.endedAt - run.startedAt)}</span>
                <Outcome run={run} />
              </a>
            </li>
          </Fragment>
        );
      })}
    </ol>
  );
}
