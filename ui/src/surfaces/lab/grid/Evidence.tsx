// The selected run: what each check found, and what happened.

import type { UseQueryResult } from "@tanstack/react-query";
import { useId } from "react";
import type { LabEvidence, LabVerdict } from "../../../api/bindings";
import { Notice } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { lasting } from "../../../kit/time";
import { address } from "../../../shell/place";
import { CostText } from "../../costs/CostText";
import { Timeline } from "./Timeline";
import { Outcome } from "./words";

type Props = { experiment: number };

/** The head of the evidence, from anywhere in the results. */
export const evidenceNear = (from: Element) =>
  from.closest("section")?.querySelector<HTMLElement>(".lab-evidence > header");

export function Evidence({ answer, ...props }: Props & { answer: UseQueryResult<LabEvidence> }) {
  return (
    <Answered query={answer}>
      {(evidence) => <Run key={`${evidence.run.input} ${evidence.run.repeat}`} {...evidence} {...props} />}
    </Answered>
  );
}

function Run({ run, transcript, shortened, experiment }: LabEvidence & Props) {
  const id = useId();
  return (
    <article className="stack lab-evidence" aria-label="Evidence">
      <header className="line" tabIndex={-1}>
        <h3 className="clip">{run.inputName}</h3>
        <span className="grow faint digits">
          repeat {run.repeat}
          {transcript && ` · ${lasting(run.ms)}`}
          {run.cost.calls > 0 && transcript && (
            <>
              {" · "}
              <CostText cost={run.cost} />
            </>
          )}
        </span>
        {run.run !== null && (
          <a className="link" href={address({ at: "traces", run: run.run })}>
            Open its trace
          </a>
        )}
      </header>
      {run.failure !== null && (
        <Notice is="not_run">
          <p className="lab-quoted">{run.failure}</p>
        </Notice>
      )}
      {run.outcome === null && (
        <p className="soft">{run.running ? "The model is answering." : "This has not run yet."}</p>
      )}
      {transcript && run.verdicts.length > 0 && (
        <ul className="card rows lab-verdicts" aria-label="What the checks found">
          {run.verdicts.map((verdict) => (
            <Verdict
              key={verdict.check}
              verdict={verdict}
              onShow={() => document.getElementById(`${id}-${verdict.moment}`)?.focus()}
            />
          ))}
        </ul>
      )}
      {transcript && <Timeline id={id} experiment={experiment} transcript={transcript} />}
      {shortened && <p className="faint">Long texts were shortened to be kept. The checks read them whole.</p>}
    </article>
  );
}

function Verdict({ verdict, onShow }: { verdict: LabVerdict; onShow: () => void }) {
  const { check, outcome, evidence, moment, grading } = verdict;
  return (
    <li>
      <Outcome is={outcome} />
      <div className="grow">
        <p>
          <strong>{check}</strong>
        </p>
        <p className="soft lab-quoted">{evidence}</p>
      </div>
      {grading ? (
        <a className="link" href={address({ at: "traces", run: grading.run })} aria-label={`Grading of ${check}`}>
          Grading
        </a>
      ) : (
        moment !== undefined && (
          <button type="button" className="link" aria-label={`Show the moment for ${check}`} onClick={onShow}>
            Show
          </button>
        )
      )}
    </li>
  );
}
