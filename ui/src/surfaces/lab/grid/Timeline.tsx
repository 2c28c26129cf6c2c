// What happened in a run, in order. Whatever a model or a tool said is drawn as plain text.

import { Info, type LucideIcon, MessageCircle, MessageCircleQuestionMark, User, Wrench, Zap } from "lucide-react";
import type { Happening, LabTranscript } from "../../../api/bindings";
import { Notice, Status } from "../../../kit/Status";
import { SCROLLS } from "../../ask/scrolling";
import { laidOut } from "../../ask/tools";
import { lasting } from "../../traces/words";

const KINDS: Record<Happening["kind"], { label: string; icon: LucideIcon }> = {
  told: { label: "Scripted answer", icon: User },
  said: { label: "Said", icon: MessageCircle },
  triggered: { label: "Triggered", icon: Zap },
  asked: { label: "Asked", icon: MessageCircleQuestionMark },
  noted: { label: "Note from Whittle", icon: Info },
  called: { label: "Called", icon: Wrench },
};

/** A moment's element has the id `id-INDEX`, so that a verdict can lead to it. */
export function Timeline({ id, transcript: { moments, answer, ms } }: { id: string; transcript: LabTranscript }) {
  const isAnswer = ({ what }: { what: Happening }) => what.kind === "said" && what.text === answer;
  const all = moments.some(isAnswer)
    ? moments
    : [...moments, { atMs: ms, what: { kind: "said", text: answer } as const }];
  const [input, last] = [all.findIndex(({ what }) => what.kind === "told"), all.findLastIndex(isAnswer)];
  return (
    <ol className="lab-timeline" aria-label="Timeline">
      {all.map(({ atMs, what }, index) => {
        const { label, icon: Icon } = KINDS[what.kind];
        const before = all[index - 1]?.what;
        const isEcho = what.kind === "asked" && before?.kind === "said" && before.text.trim() === what.question;
        return (
          <li key={index} id={`${id}-${index}`} tabIndex={-1}>
            <Icon />
            <div className="line">
              <strong>{index === input ? "Told" : index === last ? "Answer" : label}</strong>
              {what.kind === "called" && (
                <>
                  <code className="clip">{what.tool}</code>
                  {what.write && <span className="badge">write</span>}
                  {what.failed && <Status is="warn">Gave an error</Status>}
                </>
              )}
              <time className="faint digits">{lasting(atMs)}</time>
            </div>
            {isEcho ? <p className="faint">The words above are its question.</p> : <Body what={what} />}
          </li>
        );
      })}
    </ol>
  );
}

function Body({ what }: { what: Happening }) {
  if (what.kind !== "called") {
    const text = what.kind === "triggered" ? what.how : what.kind === "asked" ? what.question : what.text;
    return text.trim() ? <Text text={text} /> : <p className="faint">No text</p>;
  }
  return (
    <dl className="lab-call">
      <dt className="faint">Arguments</dt>
      <dd className="mono">
        <Text text={JSON.stringify(what.arguments, null, 2)} />
      </dd>
      <dt className="faint">Result</dt>
      <dd className="mono">
        <Text text={laidOut(what.result)} />
      </dd>
      {what.note && (
        <dd>
          <Notice is="warn">{what.note}</Notice>
        </dd>
      )}
    </dl>
  );
}

/** Only text that may be long enough to scroll is a stop for Tab. */
function Text({ text }: { text: string }) {
  const isLong = text.length > 300 || text.split("\n").length > 8;
  return (
    <p className="lab-quoted" {...(isLong && SCROLLS)}>
      {text}
    </p>
  );
}
