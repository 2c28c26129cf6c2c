// All that is known of a draft, most weighty first. Nothing that needs the person's eye is folded away.

import { Wrench } from "lucide-react";
import type { AppChange, AppId, Comparison, Evidence, Part, Problem, Review } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Notice, Status, type StatusName } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";
import { FixThis } from "../../renderer/faults";
import { AtRisk } from "../../renderer/layout/Entries";
import { AskedList } from "../apps/permissions/Asked";
import { askEngineer } from "../change/asking";
import { ImpactView } from "../data/ImpactView";
import { Cautions } from "./Cautions";
import { Examples } from "./Examples";
import { divide } from "./loss";
import { NewApp } from "./NewApp";

const EVIDENCE: Record<Evidence, [StatusName, string, string]> = {
  proven: ["ok", "Proven", "An example fails on the live app and passes on the draft."],
  look_only: [
    "info",
    "A change of look alone",
    "What is stored, what the actions do and every value shown are as they were.",
  ],
  unproven: ["warn", "Unproven", "No example shows that it does what you want. Try it in the preview."],
};
const BY_HAND = ["info", "Made by hand", "Whittle carried your edits through the app, and its check passes."] as const;
const KINDS: Record<Part["kind"], string> = {
  page: "page",
  operation: "action",
  component: "component",
  reminder: "reminder",
};

export function Findings({ app, review, change }: { app: AppId; review: Review; change: AppChange | null }) {
  const { comparison } = review;
  // A draft that does not run has not been measured.
  const runs = review.pages.length > 0;
  const asks = comparison.capabilities.length > 0;
  if (change?.build) {
    const pages = comparison.added.filter(({ kind }) => kind === "page" || kind === "reminder");
    const told = (
      <>
        <Told summaries={summariesOf(change)} change={change} />
        {runs && <Parts parts={pages} is="info" word="New" />}
      </>
    );
    return (
      <div className="review-findings">
        <Problems app={app} review={review} />
        <Cautions change={change} />
        <NewApp build={change.build} review={review} told={told} />
      </div>
    );
  }
  return (
    <div className="review-findings">
      <Problems app={app} review={review} />
      {change && <Cautions change={change} />}
      <WhatChanged comparison={comparison} change={change} runs={runs} />
      {asks && <Capabilities comparison={comparison} />}
      <Section title="Your data">
        {runs ? <Data review={review} /> : <p className="soft">It is measured once the draft runs.</p>}
      </Section>
      {runs && comparison.gone.length > 0 && (
        <Section title="No longer there">
          <Parts parts={comparison.gone} is="warn" word="Removed" />
        </Section>
      )}
      {runs && <AtRisk app={app} />}
      {comparison.report.examples.length + Number(runs) > 0 && <Examples examples={comparison.examples} />}
      {!asks && <Capabilities comparison={comparison} />}
    </div>
  );
}

function WhatChanged({
  comparison,
  change,
  runs,
}: {
  comparison: Comparison;
  change: AppChange | null;
  runs: boolean;
}) {
  const [is, word, meaning] = comparison.onlyByHand ? BY_HAND : EVIDENCE[comparison.evidence];
  const changesReach =
    [comparison.capabilities, comparison.droppedCapabilities, comparison.schedules].flat().length > 0;
  const files = comparison.files.map(({ path }) => path);
  const told = [...(change ? summariesOf(change) : []), ...comparison.byHand];
  const summaries = told.length > 0 ? told : [`Edited outside Whittle: ${files.join(", ")}.`];
  return (
    <Section title="What changed">
      <Told summaries={summaries} change={change} />
      {runs && !(changesReach && comparison.evidence === "look_only") && (
        <Notice is={is} word={word}>
          {meaning}
        </Notice>
      )}
      {runs && comparison.added.length > 0 && <Parts parts={comparison.added} is="info" word="New" />}
    </Section>
  );
}

/** Each step's own words, and then those of the requests since. */
function summariesOf({ plan, summaries }: AppChange): string[] {
  return [...new Set([...(plan?.steps ?? []).flatMap(({ summary }) => summary ?? []), ...summaries])];
}

function Told({ summaries, change }: { summaries: string[]; change: AppChange | null }) {
  return (
    <>
      {summaries.length > 0 && (
        <ul className={summaries.length > 1 ? "summaries bullets" : "summaries"}>
          {summaries.map((summary, index) => (
            <li key={index}>{summary}</li>
          ))}
        </ul>
      )}
      {change?.requests.map(({ request }, index) => (
        <p key={index} className="quoted soft prose">
          You asked: {request}
        </p>
      ))}
      {change?.failure && (
        <Notice is="warn" word="Unfinished">
          The engineer did not finish this draft. {change.failure.message}
        </Notice>
      )}
    </>
  );
}

function Capabilities({ comparison: { capabilities, droppedCapabilities, schedules } }: { comparison: Comparison }) {
  const asks = capabilities.length > 0;
  return (
    <Section title="New capabilities" actions={!asks && <span className="soft">None</span>}>
      {asks && (
        <div className="stack wider" data-status="warn">
          <h3>
            <Status is="warn">It would reach further: needs your yes</Status>
          </h3>
          <div className="card">
            <AskedList capabilities={capabilities} />
          </div>
          <p className="faint">The preview reaches nothing outside the app.</p>
        </div>
      )}
      {droppedCapabilities.map(({ id, title }) => (
        <Notice key={id} is="info" word="Given up">
          {title}
        </Notice>
      ))}
      {schedules.map((words) => (
        <Notice key={words} is="info" word="New schedule">
          {humanise(words)}. It is off until you turn it on.
        </Notice>
      ))}
    </Section>
  );
}

function Parts({ parts, is, word }: { parts: Part[]; is: StatusName; word: string }) {
  return (
    <ul className={`card rows parts ${is}`}>
      {parts.map(({ kind, id, label }) => (
        <li key={`${kind} ${id}`} title={id}>
          <p className="grow">{label}</p>
          <Status is={is}>{`${word} ${KINDS[kind]}`}</Status>
        </li>
      ))}
    </ul>
  );
}

function Data({ review: { impact, comparison } }: { review: Review }) {
  const { lost, harmless } = divide(impact);
  return (
    <>
      {impact.loss && (
        <div className="stack loss" data-status="warn">
          <h3>
            <Status is="warn">Lost or overwritten: needs your yes</Status>
          </h3>
          <ImpactView impact={lost} />
        </div>
      )}
      {comparison.unprovenConversions.map((file) => (
        <Notice key={file} is="warn" word="Unproven conversion">
          <code>{file}</code> converts stored rows, and no example shows that it does so rightly.
        </Notice>
      ))}
      {harmless.tables.length > 0 && (
        <h3>
          <Status is="ok">{impact.loss ? "Harmless" : "Nothing is lost"}</Status>
        </h3>
      )}
      {(harmless.tables.length > 0 || !impact.loss) && <ImpactView impact={harmless} />}
    </>
  );
}

function Problems({ app, review: { comparison, failures, pages } }: { app: AppId; review: Review }) {
  const { problems } = comparison.report;
  const count = problems.length + failures.length;
  if (count === 0) return null;
  const about =
    pages.length > 0 ? "It can still be activated, but this will fail then too." : "It cannot be activated like this.";
  const mend = (
    <Button
      icon={Wrench}
      onClick={() => askEngineer(app, { request: "Mend the problems that the check finds in the draft." })}
    >
      Fix these
    </Button>
  );
  return (
    <Section title={counted(count, "problem")} about={about} actions={problems.length > 0 && mend}>
      {problems.map((problem, index) => (
        <Notice key={index} is="fail" word="Fails the check">
          <Said problem={problem} />
        </Notice>
      ))}
      {failures.map(({ problem, outline }, index) => (
        <Notice key={index} is="fail" word="Fails on your data" actions={<FixThis app={app} outline={outline} />}>
          <Said problem={problem} />
        </Notice>
      ))}
    </Section>
  );
}

function Said({ problem: { file, line, message, excerpt, fix } }: { problem: Problem }) {
  return (
    <div className="stack problem">
      <p>{message}</p>
      {excerpt && <pre>{excerpt.trim()}</pre>}
      {fix && <p className="soft">{fix}</p>}
      <p className="mono faint">{line ? `${file}:${line}` : file}</p>
    </div>
  );
}
