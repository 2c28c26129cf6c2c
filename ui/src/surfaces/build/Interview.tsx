// What was said so far, and the one open question.

import { type ReactNode, useEffect, useRef } from "react";
import type { Build, Question } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, Keys } from "../../kit/Button";
import { Composer } from "../../kit/Composer";
import { Status } from "../../kit/Status";
import { useKept } from "../../kit/store";
import { withSpoken } from "../voice/recordings";
import { VoiceButton } from "../voice/VoiceButton";

export function Interview({ build }: { build: Build }) {
  const justBuild = useCommand("build_just_build", { says: "Writing the spec" });
  const reply = useCommand("build_reply");
  const end = useRef<HTMLDivElement>(null);
  const said = build.conversation.length + (build.question ? 1 : 0);
  useEffect(() => {
    if (said > 0) end.current?.scrollIntoView({ block: "nearest" });
  }, [said]);

  const skip = build.status === "interviewing" && (
    <Button
      data-command="Just build it"
      busy={justBuild.isPending}
      onClick={() => justBuild.mutate({ build: build.id })}
    >
      Just build it
    </Button>
  );
  return (
    <>
      <Conversation build={build} />
      <div className="stack present" ref={end}>
        {build.working ? (
          <>
            <div className="line" role="status">
              <Status is="running">Thinking</Status>
              <span className="grow clip faint">{build.log.at(-1)?.text}</span>
              {skip}
            </div>
            {build.streaming && <p className="prose soft">{build.streaming}</p>}
          </>
        ) : (
          <>
            {build.question && (
              <Asked
                key={build.question.number}
                question={build.question}
                busy={reply.isPending}
                onAnswer={(text) => reply.mutate({ build: build.id, text })}
              />
            )}
            <Reply build={build} label="Your answer" placeholder="Or say it in your own words…">
              {() => skip}
            </Reply>
          </>
        )}
      </div>
    </>
  );
}

export function Conversation({ build }: { build: Build }) {
  const remarks = [{ speaker: "person", text: build.request }, ...build.conversation];
  return (
    <ol className="stack conversation" aria-label="Conversation">
      {remarks.map(({ speaker, text }, index) => (
        <li key={index} className={`prose ${speaker}`}>
          <span className="unseen">{speaker === "person" ? "You: " : "Whittle: "}</span>
          {text}
        </li>
      ))}
    </ol>
  );
}

type AskedProps = { question: Question; busy: boolean; onAnswer: (choice: string) => void };

export function Asked({ question, busy, onAnswer }: AskedProps) {
  return (
    <section className="stack question" aria-label="Question">
      <div>
        <p className="faint">
          {question.limit > 1 ? `Question ${question.number} of at most ${question.limit}` : "One question first"}
        </p>
        <h2>{question.text}</h2>
      </div>
      <div className="card rows">
        {question.choices.map((choice, index) => {
          const recommended = choice === question.recommended;
          return (
            <button
              key={choice}
              type="button"
              data-shortcut={index + 1}
              disabled={busy}
              onClick={() => onAnswer(choice)}
            >
              <Keys shortcut={`${index + 1}`} />
              <span className="grow">
                <span>{choice}</span>
                {recommended && question.reason && <p className="faint">{question.reason}</p>}
              </span>
              {recommended && <span className="badge recommended">Recommended</span>}
            </button>
          );
        })}
      </div>
    </section>
  );
}

type ReplyProps = { build: Build; label: string; placeholder: string; children?: (typing: boolean) => ReactNode };

export function Reply({ build, label, placeholder, children }: ReplyProps) {
  const [text, setText] = useKept(`reply ${build.id}`, "");
  const reply = useCommand("build_reply", { done: () => setText("") });
  const send = () => reply.isPending || reply.mutate({ build: build.id, text });
  const typing = text.trim() !== "";
  return (
    <Composer label={label} placeholder={placeholder} value={text} onChange={setText} onSend={send}>
      <Button look={typing ? "primary" : "quiet"} disabled={!typing} busy={reply.isPending} onClick={send}>
        Send
      </Button>
      {children?.(typing)}
      <span className="grow" />
      <VoiceButton
        name={`build-${build.id}`}
        classification={build.classification}
        onText={(spoken) => setText(withSpoken(text, spoken))}
      />
    </Composer>
  );
}
