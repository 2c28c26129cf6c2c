// One file, a part at a time, with the way to its headings and to each match.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronLeft, ChevronRight, ChevronUp, FileText } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { DocumentProperty, DocumentReading, DocumentSpot, EntryId } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Empty, Failed, Loading } from "../../kit/states";
import { counted, humanise } from "../../kit/words";
import { Contents } from "./Contents";
import { matchAt, matchesBefore } from "./matches";
import { Tree, WebLink } from "./Tree";

/** A property that is one address, such as the source of a feed's entry. */
const WEB = /^https?:\/\/\S+$/;

type Props = {
  entry: EntryId;
  trail: number[];
  query: string;
  start: DocumentSpot;
  onFollow: (trail: number[]) => void;
};

/** Each is a new object, so that asking for the same place again scrolls to it again. */
type Aim = { spot: DocumentSpot; query: string; match?: number };

export function Pages({ entry, trail, query, start, onFollow }: Props) {
  const [aim, setAim] = useState<Aim>({ spot: start, query });
  if (aim.query !== query) setAim({ spot: start, query });
  const answer = useQuery({
    ...ask("library_read", { entry, trail, query: aim.query, spot: aim.spot }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const scroller = useRef<HTMLDivElement>(null);
  const reached = useRef<Aim>(undefined);
  const reading = answer.data;
  const match = aim.match ?? (aim.spot === "start" ? reading?.shown.best : undefined);
  // A picture that arrives pushes the text down. Until the person scrolls, the place is kept in view.
  const keepPlace = useRef<() => unknown>(undefined);
  // The file may have been edited in another program.
  const { refetch } = answer;
  useEffect(() => {
    const again = () => void refetch();
    window.addEventListener("focus", again);
    return () => window.removeEventListener("focus", again);
  }, [refetch]);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !reading || answer.isPlaceholderData) return;
    for (const piece of box.querySelectorAll<HTMLElement>("[data-match]")) {
      piece.classList.toggle("current", piece.dataset.match === String(match));
    }
    if (reached.current === aim) return;
    reached.current = aim;
    box.querySelector(".aimed")?.classList.remove("aimed");
    const { anchor } = reading.shown;
    const place = box.querySelector(anchor === null ? ".current" : `[data-anchor="${CSS.escape(anchor)}"]`);
    if (anchor !== null) place?.classList.add("aimed");
    const margin = anchor === null || reading.format === "code" ? box.clientHeight / 3 : 16;
    const scroll = () => {
      const top = place ? place.getBoundingClientRect().top - box.getBoundingClientRect().top + box.scrollTop : 0;
      // A match that is in view from the top leaves the title in view too.
      box.scrollTop = aim.spot === "start" && top < box.clientHeight * 0.8 ? 0 : top - margin;
      if (anchor === null) place?.scrollIntoView({ block: "nearest", inline: "nearest" });
      const left = box.scrollTop;
      keepPlace.current = () => box.scrollTop === left && scroll();
    };
    scroll();
  }, [aim, reading, match, answer.isPlaceholderData]);

  if (answer.error) {
    return (
      <div className="reader-text">
        <Failed message={answer.error.message} retry={answer.refetch} />
      </div>
    );
  }
  if (!reading) {
    return (
      <div className="reader-text">
        <Loading />
      </div>
    );
  }

  const { part, matches, nodes } = reading.shown;
  const go = (spot: DocumentSpot, match?: number) => setAim({ spot, query, match });
  return (
    <>
      <Bar reading={reading} match={match} go={go} passed={() => matchesAbove(scroller.current)} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to reach what scrolls. */}
      <div ref={scroller} className="reader-scroll" tabIndex={0} onLoad={() => keepPlace.current?.()}>
        <article key={part} className="reader-text" data-format={reading.format}>
          {part === 0 && <Properties all={reading.properties} />}
          {nodes.length === 0 && <Empty icon={FileText} title="This file has no text." />}
          <Tree
            nodes={nodes}
            entry={entry}
            trail={trail}
            version={reading.version}
            onFollow={onFollow}
            onJump={(anchor) => go({ anchor })}
          />
          {part + 1 < matches.length && (
            <footer>
              <Button icon={ChevronRight} onClick={() => go({ part: part + 1 })}>
                Read on
              </Button>
            </footer>
          )}
        </article>
      </div>
    </>
  );
}

/** How many of the part's matches come before the heading or line that was gone to. */
function matchesAbove(box: HTMLElement | null) {
  const marks = [...(box?.querySelectorAll<HTMLElement>("[data-match], .aimed") ?? [])];
  const last = marks[marks.findIndex((mark) => mark.matches(".aimed")) - 1];
  return last ? Number(last.dataset.match) + 1 : 0;
}

type BarProps = {
  passed: () => number;
  reading: DocumentReading;
  match?: number;
  go: (spot: DocumentSpot, match?: number) => void;
};

function Bar({ reading: { contents, shown }, match, go, passed }: BarProps) {
  const { part, matches } = shown;
  const total = matchesBefore(matches, matches.length);
  const before = matchesBefore(matches, part);
  const step = (by: 1 | -1) => {
    const next = matchAt(matches, match === undefined ? before + passed() + Math.min(by, 0) : before + match + by);
    go({ part: next.part }, next.match);
  };
  if (contents.length < 2 && matches.length < 2 && total === 0) return null;
  return (
    <div className="reader-bar">
      {contents.length > 1 && <Contents headings={contents} onPick={(anchor) => go({ anchor })} />}
      {matches.length > 1 && (
        <>
          <IconButton
            label="Previous part"
            icon={ChevronLeft}
            disabled={part === 0}
            onClick={() => go({ part: part - 1 })}
          />
          <span className="faint">
            Part {part + 1} of {matches.length}
          </span>
          <IconButton
            label="Next part"
            icon={ChevronRight}
            disabled={part + 1 === matches.length}
            onClick={() => go({ part: part + 1 })}
          />
        </>
      )}
      <span className="grow" />
      {total > 0 && (
        <>
          <span className="faint" role="status">
            {match === undefined ? counted(total, "match", "matches") : `Match ${before + match + 1} of ${total}`}
          </span>
          <IconButton label="Previous match" icon={ChevronUp} shortcut="mod+shift+g" onClick={() => step(-1)} />
          <IconButton label="Next match" icon={ChevronDown} shortcut="mod+g" onClick={() => step(1)} />
        </>
      )}
    </div>
  );
}

function Properties({ all }: { all: DocumentProperty[] }) {
  const shown = all.filter(({ name }) => name !== "title");
  if (shown.length === 0) return null;
  return (
    <dl className="reader-properties">
      {shown.map(({ name, values }, at) => (
        <div key={at}>
          <dt>{humanise(name)}</dt>
          <dd dir="auto">{WEB.test(values.join(" ")) ? <WebLink url={values.join("")} /> : values.join(", ")}</dd>
        </div>
      ))}
    </dl>
  );
}
