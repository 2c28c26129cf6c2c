// How far a build or a change has come: its steps, cost, criteria and log.

import { type UIEvent, useLayoutEffect, useRef } from "react";
import type { AppChange, Build, Criterion } from "../../api/bindings";
import { Section } from "../../kit/layout";
import { exactTime, figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { duration, useNow } from "../../kit/time";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { stepsOf, withoutRepeats } from "./steps";

type Work = Build | AppChange;

export function Steps({ build }: { build: Build }) {
  return (
    <ol className="steps" aria-label="Status">
      {stepsOf(build).map(({ word, is, current }) => (
        <li key={word} aria-current={current ? "step" : undefined}>
          <Status is={is}>{word}</Status>
        </li>
      ))}
    </ol>
  );
}

export function Facts({ work }: { work: Work }) {
  return (
    <p className="facts faint digits">
      <span className="mono clip">{work.model}</span>
      <span className="grow">{CLASSIFICATIONS[work.classification].label}</span>
      <Cost work={work} />
    </p>
  );
}

export function Cost({ work: { usage, workedMs, workingSince } }: { work: Work }) {
  const now = useNow(workingSince !== null);
  const cached = usage.cachedTokens > 0 ? ` (${figure(usage.cachedTokens)} cached)` : "";
  return (
    <>
      <span>{counted(usage.modelCalls, "call")}</span>
      <span>
        {counted(usage.inputTokens, "token")} in{cached}, {figure(usage.outputTokens)} out
      </span>
      <span>{duration(workedMs + now - (workingSince ?? now))}</span>
    </>
  );
}

type CriteriaProps = { criteria: Criterion[]; working: boolean; leftOut?: number[] };

/** `leftOut` holds the numbers of those whose step was. */
export function Criteria({ criteria, working, leftOut = [] }: CriteriaProps) {
  const met = criteria.filter(({ state }) => state === "met").length;
  return (
    <Section title="Criteria" actions={<span className="faint">{`${met} of ${criteria.length} met`}</span>}>
      <ol className="card rows criteria">
        {criteria.map(({ number, text, state }) => (
          <li key={number}>
            {state === "met" && <Status is="ok">Met</Status>}
            {state === "failing" && <Status is="fail">Failing</Status>}
            {state === "not_shown" &&
              (working ? (
                <Status is="not_run" />
              ) : (
                <Status is="warn">{leftOut.includes(number) ? "Left out" : "Not shown"}</Status>
              ))}
            <span className="grow">{text}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}

/** For a scroller that follows its newest entry, unless the person has scrolled up to read. */
export function useFollowing() {
  const ref = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const top = useRef(0);
  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller) return;
    // An observer reports once at the start too, so this follows each render as well as each change of room.
    const observer = new ResizeObserver(() => following.current && scroller.scrollTo(0, scroller.scrollHeight));
    observer.observe(scroller);
    return () => observer.disconnect();
  });
  const onScroll = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: UIEvent) => {
    // More may have arrived between following and this event, so only a move up lets go.
    following.current = scrollHeight - scrollTop - clientHeight < 24 || (following.current && scrollTop >= top.current);
    top.current = scrollTop;
  };
  return { ref, onScroll };
}

export function Log({ work }: { work: Work }) {
  return (
    <Section title="Log">
      <div className="card around-scroller">
        <div className="log" role="log" {...useFollowing()}>
          <Entries work={work} />
        </div>
      </div>
    </Section>
  );
}

export function Entries({ work }: { work: Work }) {
  // A failure has a notice of its own.
  const log = work.log.at(-1)?.text === work.failure?.message ? work.log.slice(0, -1) : work.log;
  return (
    <>
      {withoutRepeats(log).map(({ at, level, text, detail }, index) => (
        <div key={index}>
          <Status is={level} />
          {detail ? (
            <details className="grow folded">
              <summary>{text}</summary>
              <pre>{detail}</pre>
            </details>
          ) : (
            <p className="grow">{text}</p>
          )}
          <time className="faint digits">{exactTime(at)}</time>
        </div>
      ))}
      {work.working && (
        <div>
          <Status is="running" />
          <p className="grow prose soft">{work.streaming || "Working…"}</p>
        </div>
      )}
    </>
  );
}
