// A cell's runs, the failing ones first. Only those in view are drawn.

import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import type { LabRun } from "../../../api/bindings";
import { Status } from "../../../kit/Status";
import { Failed } from "../../../kit/states";
import { lasting } from "../../../kit/time";
import { counted } from "../../../kit/words";
import { ROW_HEIGHT, scrollToShow, spanAt } from "../../../renderer/table/scroll";
import { evidenceNear } from "./Evidence";
import { focusGrid } from "./Grid";
import { isAt, type RunPlace } from "./selection";
import { type CellName, useRuns } from "./useRuns";
import { Outcome } from "./words";

/** Half a row shows that there are more. */
const ROWS_IN_VIEW = 6.5;
const PAGE = Math.floor(ROWS_IN_VIEW);

const showEvidence = (from: Element) => evidenceNear(from)?.scrollIntoView({ block: "nearest" });

type Props = {
  of: CellName;
  total: number;
  selected?: RunPlace;
  /** The row to begin at, once that is known. */
  opensAt?: number;
  onSelect: (run: RunPlace) => void;
};

export function RunList({ of, total, selected, opensAt, onSelect }: Props) {
  const id = useId();
  const [scrollTop, setScrollTop] = useState(0);
  const extent = { total, view: Math.min(total, ROWS_IN_VIEW) * ROW_HEIGHT };
  const { start, end } = spanAt(extent, scrollTop);
  const runs = useRuns(of, start);
  const found = runs.known?.runs.findIndex((run) => isAt(run, selected)) ?? -1;
  const current = runs.known && found >= 0 ? runs.known.offset + found : undefined;

  const list = useRef<HTMLDivElement>(null);
  const hasOpened = useRef(false);
  useEffect(() => {
    if (opensAt === undefined || hasOpened.current || !list.current) return;
    hasOpened.current = true;
    list.current.scrollTop = scrollToShow(extent, 0, opensAt);
    showEvidence(list.current);
  });

  // A key can lead to a run that has not been read yet.
  const [aim, setAim] = useState<number>();
  const aimed = aim === undefined ? undefined : runs.at(aim);
  useEffect(() => {
    if (!aimed) return;
    setAim(undefined);
    onSelect(aimed);
  });
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: total, Home: -total }[event.key];
    if (event.key === "Escape") focusGrid(event.currentTarget);
    if (event.key === "Enter") {
      showEvidence(event.currentTarget);
      evidenceNear(event.currentTarget)?.focus();
    }
    if (!step) return;
    event.preventDefault();
    const to = Math.max(0, Math.min(total - 1, (aim ?? current ?? start) + step));
    event.currentTarget.scrollTop = scrollToShow(extent, scrollTop, to);
    setScrollTop(event.currentTarget.scrollTop);
    setAim(to);
  };

  const drawn = Array.from({ length: end - start }, (_, row) => start + row);
  return (
    <>
      <h3>
        {counted(total, "run")} <span className="faint">failing ones first</span>
      </h3>
      {runs.error && <Failed message={runs.error.message} retry={runs.refetch} />}
      <div className="card around-scroller">
        <div
          ref={list}
          className="lab-runs"
          style={{ height: extent.view }}
          role="listbox"
          tabIndex={0}
          aria-label="Runs"
          aria-activedescendant={current !== undefined && drawn.includes(current) ? `${id}-${current}` : undefined}
          onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
          onKeyDown={onKeyDown}
        >
          <div style={{ height: total * ROW_HEIGHT, paddingTop: start * ROW_HEIGHT }}>
            {drawn.map((index) => {
              const run = runs.at(index);
              return (
                <div
                  key={index}
                  id={`${id}-${index}`}
                  className="line"
                  style={{ height: ROW_HEIGHT }}
                  role="option"
                  aria-selected={index === current}
                  aria-posinset={index + 1}
                  aria-setsize={total}
                  onClick={(event) => {
                    if (run) onSelect(run);
                    showEvidence(event.currentTarget);
                  }}
                >
                  {run && <Run run={run} />}
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </>
  );
}

function Run({ run }: { run: LabRun }) {
  const failed = run.verdicts.filter(({ outcome }) => outcome === "fail").map(({ check }) => check);
  return (
    <>
      {run.running ? <Status is="running" /> : <Outcome is={run.outcome} />}
      <span className="clip lab-input">{run.inputName}</span>
      <span className="faint digits">repeat {run.repeat}</span>
      <span className="grow clip faint">{failed.join(", ")}</span>
      {run.outcome && !run.failure && <span className="faint digits">{lasting(run.ms)}</span>}
    </>
  );
}
