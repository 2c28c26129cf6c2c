// One entry of a thread.

import { Copy, Inbox, Info } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { AskConversation, ChipLabel, ConversationId, ThreadEntry } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Notice, Status } from "../../kit/Status";
import { modelParts } from "../../kit/words";
import { address } from "../../shell/place";
import { CostText } from "../costs/CostText";
import { fromAsk, openCapture } from "../inbox/capture";
import { Answer } from "./Answer";
import { Chip } from "./Chip";
import { keyOf } from "./chips";
import { showConversation } from "./opening";
import { ToolCall } from "./ToolCall";

type Of<Kind> = Extract<ThreadEntry, { kind: Kind }>;

type Props = {
  entry: ThreadEntry;
  /** For the end of a turn, its last answer. */
  answer?: string;
  /** For the end of a turn, the conversation that a capture of its answer comes from. */
  within?: AskConversation;
  /** For the end of the last turn, the way to try it again. */
  retry?: ReactNode;
  /** For a running tool, that it waits for the person. */
  waiting?: boolean;
  /** For a summary, the conversation that it is of. */
  continues?: ConversationId | null;
};

export const Entry = memo((props: Props) => (
  <div className="ask-entry" data-entry={props.entry.number} data-kind={props.entry.kind}>
    <Content {...props} />
  </div>
));

function Content({ entry, answer, within, retry, waiting, continues }: Props) {
  switch (entry.kind) {
    case "person":
      return <Said text={entry.text} chips={entry.chips} />;
    case "summary":
      return (
        <Said text={entry.text}>
          Your reviewed summary
          {continues && (
            <>
              {" "}
              of{" "}
              <button type="button" className="link" onClick={() => showConversation(continues)}>
                a conversation
              </button>
            </>
          )}
        </Said>
      );
    case "task":
      return (
        <div className="card ask-item" dir="auto">
          <p className="faint">You started this, from {entry.source}</p>
          <strong>{entry.title}</strong>
          {entry.why && <p className="soft prose">{entry.why}</p>}
        </div>
      );
    case "answer":
      return <Answer text={entry.cut ? `${entry.text} …` : entry.text} />;
    case "tool":
      return <ToolCall call={entry} waiting={waiting} />;
    case "notice":
      return entry.warning ? (
        <Notice is="warn">{entry.text}</Notice>
      ) : (
        <p className="ask-note faint">
          <Info /> {entry.text}
        </p>
      );
    case "end":
      return <End entry={entry} answer={answer} within={within} retry={retry} />;
  }
}

/** `children` are a note beneath it. */
export function Said({ text, chips = [], children }: { text: string; chips?: ChipLabel[]; children?: ReactNode }) {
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
      {children && <p className="faint">{children}</p>}
    </div>
  );
}

function End({ entry: { run, model, failure, cost }, answer, within, retry }: Props & { entry: Of<"end"> }) {
  const stopped = failure?.code === "cancelled";
  // Nothing is broken: it waits for a yes.
  const unconfirmed = failure?.code === "unconfirmed";
  const settings = failure && ["key", "config"].includes(failure.code) && retry;
  return (
    <>
      {failure && !stopped && (
        <Notice is={unconfirmed ? "warn" : "fail"} word={unconfirmed ? "Not sent" : "Failed"} actions={retry}>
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
        {answer && within && (
          <IconButton label="Capture the answer" icon={Inbox} onClick={() => openCapture(answer, fromAsk(within))} />
        )}
        <span className="clip" title={model}>
          {modelParts(model).name}
        </span>
        {cost && <CostText cost={cost} />}
        {run !== null && <a href={address({ at: "traces", run })}>Trace</a>}
      </div>
    </>
  );
}
