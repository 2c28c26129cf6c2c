// Agents → Friction: what keeps being slow, failing or being tried again, with the runs that show it.

import "./traces.css";
import { Waves } from "lucide-react";
import type { FrictionKind, FrictionReport, Friction as Proposal } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Status, type StatusName } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";
import { queryOf } from "./filter";

const WORDS: Record<FrictionKind, [StatusName, string]> = {
  failing: ["fail", "Failing"],
  retried: ["warn", "Retried"],
  slow: ["warn", "Slow"],
};

export function Friction() {
  return (
    <div className="screen">
      <Heading title="Friction" about="What keeps being slow or going wrong. No model looks, and nothing is changed." />
      <Answered query={useAnswer("friction", {})}>{(report) => <Report report={report} />}</Answered>
    </div>
  );
}

function Report({ report: { runs, days, found } }: { report: FrictionReport }) {
  const cards = (dismissed: boolean) =>
    found.filter((it) => it.dismissed === dismissed).map((it) => <Card key={it.key} proposal={it} />);
  const [open, dismissed] = [cards(false), cards(true)];
  const scope = runs > 0 ? `From the latest ${counted(runs, "run")}.` : `There were no runs in the last ${days} days.`;
  return (
    <div className="stack">
      {open.length > 0 ? (
        <>
          {open}
          <p className="faint">{scope}</p>
        </>
      ) : (
        <div className="card">
          <Empty icon={Waves} title="Nothing to propose. Trouble shows here once it has happened in three runs.">
            <p className="faint">{scope}</p>
          </Empty>
        </div>
      )}
      {dismissed.length > 0 && (
        <details className="dismissed-friction">
          <summary className="soft">{dismissed.length} dismissed</summary>
          <div className="stack">{dismissed}</div>
        </details>
      )}
    </div>
  );
}

function Card({ proposal }: { proposal: Proposal }) {
  const { key, kind, title, app, finding, evidence, dismissed } = proposal;
  const set = useCommand("friction_dismiss", {
    says: (_, { dismissed }) => (dismissed ? "Dismissed. It will not be proposed again" : "It is listed again"),
  });
  const [status, word] = WORDS[kind];
  const verb = dismissed ? "Restore" : "Dismiss";
  return (
    <article className="card padded stack">
      <header className="line">
        <Status is={status}>{word}</Status>
        <h2 className="grow">{title}</h2>
        <Button
          look="quiet"
          aria-label={`${verb}: ${title}`}
          onClick={() => set.mutate({ key, dismissed: !dismissed })}
        >
          {verb}
        </Button>
      </header>
      <p>
        <span className="soft">{finding}</span> {proposal.proposal}
      </p>
      <ol className="evidence" aria-label="Evidence">
        {evidence.map(({ run, at, note }) => (
          <li key={run}>
            <a className="line" href={address({ at: "traces", run })} title={note}>
              <span className="mono link">#{run}</span>
              <span className="grow clip soft">{note}</span>
              <span className="faint digits">{moment(at)}</span>
            </a>
          </li>
        ))}
      </ol>
      {app && (
        <p>
          <a className="link" href={address({ at: "traces", query: queryOf({ app, problems: kind !== "slow" }) })}>
            See this app's {kind === "slow" ? "runs" : "problems"} in Traces
          </a>
        </p>
      )}
    </article>
  );
}
