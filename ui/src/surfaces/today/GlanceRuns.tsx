// The run in hand, and the last few that ended.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Square } from "lucide-react";
import type { TraceRow } from "../../api/bindings";
import { ask, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { duration, since, useNow } from "../../kit/time";
import { address } from "../../shell/place";
import { useScope } from "../../shell/scope";
import { CostText } from "../costs/CostText";
import { KINDS, Outcome, useAppNames } from "../traces/words";
import { More } from "./Sentence";

const IN_HAND = 3;

export function GlanceRuns() {
  const runs = useQuery({ ...ask("today_runs", { project: useScope() }), placeholderData: keepPreviousData });
  return (
    <Answered query={runs}>
      {({ running, recent }) => (
        <>
          <Section title="In hand">
            {running.slice(0, IN_HAND).map((run) => (
              <InHand key={run.id} run={run} />
            ))}
            {running.length > IN_HAND && <More to={{ at: "traces" }}>More are under way</More>}
            {running.length === 0 && <p className="faint">No run is under way.</p>}
          </Section>
          <Section title="Recent runs" actions={<More to={{ at: "traces" }}>All runs</More>}>
            <div className="glance-rows">
              {recent.map((run) => (
                <Ended key={run.id} run={run} />
              ))}
            </div>
            {recent.length === 0 && <p className="faint">None yet.</p>}
          </Section>
        </>
      )}
    </Answered>
  );
}

function InHand({ run }: { run: TraceRow }) {
  const stop = useCommand("trace_stop", { says: "Stopping the run" });
  const now = useNow();
  const title = useAppNames().titleOfRun(run);
  return (
    <div className="card in-hand">
      <div className="line">
        <a className="grow clip" href={address({ at: "traces", run: run.id })} title={title}>
          <strong>{title}</strong>
        </a>
        {/* Only a model's run can be stopped from outside. */}
        {run.model && (
          <IconButton label={`End run ${run.id} now`} icon={Square} onClick={() => stop.mutate({ run: run.id })} />
        )}
      </div>
      <p className="line faint">
        <Outcome run={run} />
        <span className="grow clip digits">{duration(now - run.startedAt)}</span>
        <CostText cost={run.cost} />
      </p>
      {run.model && <p className="faint clip mono">{run.model}</p>}
    </div>
  );
}

function Ended({ run }: { run: TraceRow }) {
  const { nameOf, titleOfRun } = useAppNames();
  const title = titleOfRun(run);
  return (
    <a href={address({ at: "traces", run: run.id })} title={title}>
      <p className="line">
        <span className="grow clip">{title}</span>
        <Outcome run={run} />
      </p>
      <p className="line faint">
        <span className="grow clip">
          {run.kind === "call" && run.apps[0] ? nameOf(run.apps[0]) : KINDS[run.kind].label}, {since(run.startedAt)}
        </span>
        <CostText cost={run.cost} />
      </p>
    </a>
  );
}
