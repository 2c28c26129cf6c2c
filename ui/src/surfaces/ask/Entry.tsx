// One entry of a thread.

import { ChevronRight, Copy, Info } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { ChipLabel, ThreadEntry } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Notice, Status } from "../../kit/Status";
import { modelParts } from "../../kit/words";
import { address } from "../../shell/place";
import { CostText } from "../costs/CostText";
import { Answer } from "./Answer";
import { Chip } from "./Chip";
import { keyOf } from "./chips";
import { gistOf, laidOut, startedBuild, titleOf } from "./tools";

type Of<Kind> = Extract<ThreadEntry, { kind: Kind }>;

type Props = {
  entry: ThreadEntry;
  /** For the end of a turn, its last answer. */
  answer?: string;
  /** For the end of the last turn, the way to try it again. */
  retry?: ReactNode;
  /** For a running tool, that it waits for the person. */
  waiting?: boolean;
};

export const Entry = memo((props: Props) => (
  <div className="ask-entry" data-entry={props.entry.number} data-kind={props.entry.kind}>
    <Content {...props} />
  </div>
));

function Content({ entry, answer, retry, waiting }: Props) {
  switch (entry.kind) {
    case "person":
      return <Said text={entry.text} chips={entry.chips} />;
    case "summary":
      return <Said text={entry.text} note="The summary that you reviewed" />;
    case "answer":
      return <Answer text={entry.cut ? `${entry.text} …` : entry.text} />;
    case "tool":
      return <Tool entry={entry} waiting={waiting} />;
    case "notice":
      return entry.warning ? (
        <Notice is="warn">{entry.text}</Notice>
      ) : (
        <p className="ask-note faint">
          <Info /> {entry.text}
        </p>
      );
    case "end":
      return <End entry={entry} answer={answer} retry={retry} />;
  }
}

export function Said({ text, chips = [], note }: { text: string; chips?: ChipLabel[]; note?: string }) {
  return (
    <div className="ask-said stack">
      {chips.length > 0 && (
        <ul className="line wrap ask-chips" aria-label="Sent with it">
          {chips.map((found) => (
            <Chip key={keyOf(found.chip)} chip={found.chip} found={found} />
          ))}
        </ul>
      )}
      <p className="prose" dir="auto">
        <span className="unseen">You: </span>
        {text}
      </p>
      {note && <p className="faint">{note}</p>}
    </div>
  );
}

function Tool({ entry: { name, input, status, result }, waiting }: { entry: Of<"tool">; waiting?: boolean }) {
  const [open, setOpen] = useState(false);
  const build = status === "succeeded" && startedBuild(name, result);
  return (
    <>
      <details className="ask-tool" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="line">
          <ChevronRight />
          <span className="clip">{titleOf(name)}</span>
          <span className="grow clip faint">{gistOf(input)}</span>
          {status === "running" && (waiting ? <Status is="needs_you">Waiting</Status> : <Status is="running" />)}
          {status === "failed" && <Status is="fail">Failed</Status>}
          {status === "denied" && <Status is="off">Denied</Status>}
          {status === "unknown" && <Status is="warn">Unknown</Status>}
        </summary>
        {open && (
          <div className="stack">
            <h3 className="faint">Input</h3>
            <pre>{JSON.stringify(input, null, 2)}</pre>
            {result !== null && (
              <>
                <h3 className="faint">Result</h3>
                <pre>{laidOut(result)}</pre>
              </>
            )}
            {status === "unknown" && <p className="faint">Whittle closed while it ran. It is not repeated.</p>}
          </div>
        )}
      </details>
      {build && (
        <a className="button ask-build" href={address({ at: "build", build })}>
          Open the build <ChevronRight />
        </a>
      )}
    </>
  );
}

function End({ entry: { run, model, failure, cost }, answer, retry }: Props & { entry: Of<"end"> }) {
  const stopped = failure?.code === "cancelled";
  const settings = failure && ["key", "config"].includes(failure.code) && retry;
  return (
    <>
      {failure && !stopped && (
        <Notice is="fail" word="Failed" actions={retry}>
          {failure.message}{" "}
          {settings && (
            <a className="link" href={address({ at: "settings", page: "models" })}>
              Open Models
            </a>
          )}
        </Notice>
      )}
      <div className="line ask-end faint">
        {stopped && <Status is="off">Stopped</Status>}
        {stopped && retry}
        {answer && <IconButton label="Copy the answer" icon={Copy} onClick={() => copy(answer)} />}
        <span className="clip" title={model}>
          {modelParts(model).name}
        </span>
        {cost && <CostText cost={cost} />}
        {run !== null && <a href={address({ at: "traces", run })}>Trace</a>}
      </div>
    </>
  );
}
