// One run: what it was, where it went, what it cost, and its timeline.

import { ArrowLeft, ArrowUpRight, ExternalLink, MessageCircle, Square, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { Trace, TraceRow, WorkflowDefinition } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading, Section } from "../../kit/layout";
import { figure, moment } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { kept } from "../../kit/store";
import { lasting, useNow } from "../../kit/time";
import { CLASSIFICATIONS, counted, humanise, LOCATIONS } from "../../kit/words";
import { go, TODAY } from "../../shell/navigation";
import { address, type Place } from "../../shell/place";
import { openAsk } from "../ask/opening";
import { CostText } from "../costs/CostText";
import { RunAsInput } from "../lab/promote/RunAsInput";
import { Timeline } from "./Timeline";
import { CALLERS, KINDS, Outcome, useAppNames } from "./words";

export function RunScreen({ id, query }: { id: number; query?: string }) {
  return (
    <>
      <a className="line soft run-back" href={address({ at: "traces", query })}>
        <ArrowLeft />
        All runs
      </a>
      <Answered query={useAnswer("trace", { run: id })}>{(trace) => <Run trace={trace} />}</Answered>
    </>
  );
}

function Run({ trace }: { trace: Trace }) {
  const { run, spans, leftOut } = trace;
  const title = useAppNames().titleOfRun(run);
  const now = useNow(run.status === "running");
  // A crash leaves a run with no end.
  const lastKnown = Math.max(run.startedAt, ...spans.map((span) => span.endedAt ?? span.startedAt));
  const end = Math.max(lastKnown, run.endedAt ?? (run.status === "running" ? now : 0));
  const about = (
    <span className="line wrap">
      <Outcome run={run} />
      {KINDS[run.kind].label} · {moment(run.startedAt)} · <span className="mono">#{run.id}</span>
    </span>
  );
  return (
    <>
      <div className="stack">
        <Heading title={title} about={about} />
        <Actions trace={trace} />
      </div>
      {run.error && <Notice is={run.status === "failed" ? "fail" : "info"}>{run.error}</Notice>}
      {run.status === "unknown" && (
        <Notice is="warn">Whittle stopped during a call, and will not repeat it. Look to see what was done.</Notice>
      )}
      <Facts trace={trace} took={end - run.startedAt} />
      <Section title="Timeline">
        <Timeline run={run} spans={spans} end={end} />
        {leftOut > 0 && <p className="faint">And {counted(leftOut, "later span")}, which an export has.</p>}
      </Section>
    </>
  );
}

/** What the run was a part of. */
function origin({ kind, conversation, subject, source, apps }: TraceRow): [string, Place] | null {
  if (conversation) return ["Open conversation", { at: "ask", conversation }];
  if (kind === "change" && apps[0]) return ["Open history", { at: "history", app: apps[0] }];
  if (subject && kind !== "change") return ["Open build", { at: "build", build: subject }];
  if (source && kind === "schedule") return ["Open schedule", { at: "automations", schedule: source }];
  if (source && kind === "workflow") return ["Open workflow", { at: "workflows", workflow: source }];
  return null;
}

function Actions({ trace: { run, keptCalls, link, tier } }: { trace: Trace }) {
  const stop = useCommand("trace_stop", { says: "Stopping the run" });
  const open = useCommand("open_link");
  const draft = useCommand("workflow_draft", {
    done: (definition) => {
      kept<WorkflowDefinition | null>("workflow draft undefined", null).set(definition);
      go({ at: "workflows" });
    },
  });
  const from = origin(run);
  return (
    <div className="line wrap">
      {run.asking && (
        <Button look="primary" onClick={() => go(TODAY)}>
          Answer in Today
        </Button>
      )}
      {tier && run.status === "running" && (
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ run: run.id })}>
          Stop
        </Button>
      )}
      {from && (
        <Button icon={ArrowUpRight} onClick={() => go(from[1])}>
          {from[0]}
        </Button>
      )}
      {keptCalls.length > 0 && (
        <Button icon={Workflow} busy={draft.isPending} onClick={() => draft.mutate({ calls: keptCalls })}>
          Save as workflow
        </Button>
      )}
      <Button icon={MessageCircle} onClick={() => openAsk({ chips: [{ kind: "run", run: run.id }] })}>
        Ask about this run
      </Button>
      <RunAsInput run={run.id} />
      {link && (
        <Button icon={ExternalLink} title={link} onClick={() => open.mutate({ url: link })}>
          Open in {new URL(link).host}
        </Button>
      )}
    </div>
  );
}

function Facts({ trace: { run, tier, untrusted, decision }, took }: { trace: Trace; took: number }) {
  const { apps, nameOf, titleOfRun } = useAppNames();
  const { modelCalls, inputTokens, cachedTokens, outputTokens } = run.usage;
  const app = (id: string) =>
    apps.some((app) => app.id === id) ? (
      <a key={id} className="link" href={address({ at: "app", app: id, path: "/" })}>
        {nameOf(id)}
      </a>
    ) : (
      <span key={id}>{id}</span>
    );
  return (
    <dl className="card padded run-facts">
      <Fact name="Took">{lasting(took)}</Fact>
      <Fact name="Caller" note={tier && `${humanise(tier)}${untrusted ? ", has read untrusted content" : ""}`}>
        {CALLERS[run.channel]}
      </Fact>
      {run.apps.length > 0 && (
        <Fact name={run.apps.length > 1 ? "Apps" : "App"}>
          <span className="line wrap">{run.apps.map(app)}</span>
        </Fact>
      )}
      {run.kind === "call" && titleOfRun(run) !== run.title && (
        <Fact name="Operation">
          <code>{run.title}</code>
        </Fact>
      )}
      <Fact name="Classification">{CLASSIFICATIONS[run.classification].label}</Fact>
      {run.model && (
        <Fact name="Model" note={[run.route, decision && LOCATIONS[decision.location]].filter(Boolean).join(" · ")}>
          {run.model}
        </Fact>
      )}
      {modelCalls > 0 && (
        <Fact name="Tokens" note={`${counted(modelCalls, "call")} · ${figure(cachedTokens)} cached`}>
          {figure(inputTokens)} in, {figure(outputTokens)} out
        </Fact>
      )}
      {run.cost && (
        <Fact name="Cost">
          <CostText cost={run.cost} />
        </Fact>
      )}
      {decision && (
        <div className="whole">
          <dt className="faint">Routing</dt>
          <dd className="soft">{decision.reason}</dd>
        </div>
      )}
    </dl>
  );
}

function Fact({ name, note, children }: { name: string; note?: string | null; children: ReactNode }) {
  return (
    <div>
      <dt className="faint">{name}</dt>
      <dd className="digits">
        {children}
        {note && <p className="faint">{note}</p>}
      </dd>
    </div>
  );
}
