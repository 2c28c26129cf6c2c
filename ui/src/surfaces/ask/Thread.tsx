// What has been said in a conversation, and what is going on in it now.

import "../approvals/approvals.css";
import { ArrowDown, RotateCw } from "lucide-react";
import { useEffect, useRef } from "react";
import type { AskConversation, ConversationId, ThreadEntry } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Notice, Status } from "../../kit/Status";
import { Failed } from "../../kit/states";
import { ApprovalCard } from "../approvals/ApprovalCard";
import { approvalsAmong } from "../approvals/WaitingButton";
import { Answer } from "./Answer";
import { Entry, Said } from "./Entry";
import { useThread, useWriting } from "./entries";
import { wantsFocus } from "./opening";
import { useScrolling } from "./scrolling";
import { useChoice, useConfirmed } from "./sending";

export function Thread({ id, conversation }: { id: ConversationId; conversation: AskConversation | undefined }) {
  const { entries, earlier } = useThread(id);
  const { scroller, away, toEnd } = useScrolling(id);
  const needs = useAnswer("needs", {}).data ?? [];
  const approvals = approvalsAmong(needs).filter((approval) => approval.conversation === id);
  const shown = entries.data ?? [];
  const first = shown[0]?.number ?? 1;
  const last = shown.at(-1);
  // The button goes once it is pressed.
  const goToEnd = () => {
    toEnd();
    wantsFocus.set(true);
  };
  const retries = conversation?.canRetry && conversation.state === "idle";
  return (
    <div className="ask-thread" data-conversation={id}>
      <div {...scroller} className="ask-scroller" role="log" aria-label="Conversation">
        <div className="ask-column">
          {first > 1 && <Earlier key={first} busy={earlier.isPending} onWanted={() => earlier.mutate(first)} />}
          {shown.map((entry, index) => (
            <Entry
              key={entry.number}
              entry={entry}
              answer={entry.kind === "end" ? answerBefore(shown, index) : undefined}
              within={entry.kind === "end" ? conversation : undefined}
              retry={retries && entry === last ? <Retry conversation={conversation} /> : undefined}
              continues={conversation?.continues}
              waiting={entry === last && approvals.length > 0}
            />
          ))}
          {entries.error && <Failed message={entries.error.message} retry={entries.refetch} />}
          {conversation && last && <Now conversation={conversation} last={last} waiting={approvals.length > 0} />}
          {approvals.map((approval) => (
            <ApprovalCard key={approval.id} approval={approval} onAnswer={() => wantsFocus.set(true)} />
          ))}
          {conversation?.steering.map((text, index) => (
            <Said key={index} text={text}>
              Sent at its next step
            </Said>
          ))}
        </div>
      </div>
      {away &&
        (approvals.length > 0 ? (
          <Button className="ask-to-end" icon={ArrowDown} onClick={goToEnd}>
            An approval is waiting
          </Button>
        ) : (
          <IconButton className="icon ask-to-end" label="Go to the end" icon={ArrowDown} onClick={goToEnd} />
        ))}
    </div>
  );
}

function answerBefore(entries: ThreadEntry[], end: number): string | undefined {
  for (let index = end - 1; index >= 0; index--) {
    const entry = entries[index];
    if (entry?.kind === "answer") return entry.text;
    if (entry?.kind === "end") return;
  }
}

/** Presses itself as it comes near. */
function Earlier({ busy, onWanted }: { busy: boolean; onWanted: () => void }) {
  const ref = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const button = ref.current;
    if (!button) return;
    const near = { root: button.closest(".ask-scroller"), rootMargin: "300px" };
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && button.click(), near);
    observer.observe(button);
    return () => observer.disconnect();
  }, []);
  return (
    <Button ref={ref} look="quiet" busy={busy} onClick={onWanted}>
      Earlier messages
    </Button>
  );
}

/** Only this draws again for each word. */
function Now({ conversation, last, waiting }: { conversation: AskConversation; last: ThreadEntry; waiting: boolean }) {
  const { id, state, retrying } = conversation;
  const writing = useWriting(id);
  if (state === "queued") return <Doing is="not_run" word="Queued" why="It starts when another run ends." />;
  if (retrying) return <Doing is="running" word="Trying again" why={retrying} />;
  if (writing?.text && writing.number > last.number) return <Answer text={writing.text} growing />;
  const saidAbove = waiting || (last.kind === "tool" && last.status === "running");
  return state === "working" && !saidAbove && <Doing is="running" word="Thinking" />;
}

function Doing({ is, word, why }: { is: "not_run" | "running"; word: string; why?: string }) {
  return (
    <p className="line wrap ask-doing">
      <Status is={is}>{word}</Status>
      <span className="faint">{why}</span>
    </p>
  );
}

/** With whatever model the header shows. */
function Retry({ conversation: { id, task } }: { conversation: AskConversation }) {
  const { choice } = useChoice(id);
  const retry = useConfirmed(id, async (choice) => {
    await command("ask_retry", { conversation: id, choice });
    wantsFocus.set(true);
  });
  return (
    <>
      <Button
        icon={RotateCw}
        data-command="Retry"
        busy={retry.busy}
        onClick={() => retry.start({ ...choice, chips: [] })}
      >
        {task ? "Try again" : "Retry"}
      </Button>
      {retry.failure && (
        <Notice is="warn" word="Not retried">
          {retry.failure.message}
        </Notice>
      )}
      {retry.question}
    </>
  );
}
