// What happened in a run, in order. Whatever a model or a tool said is drawn as plain text.

import { Info, type LucideIcon, MessageCircle, MessageCircleQuestionMark, User, Wrench, Zap } from "lucide-react";
import { useState } from "react";
import type { Happening, LabTranscript, StandIn } from "../../../api/bindings";
import { useAnswer, useCommand } from "../../../api/hooks";
import { SCROLLS } from "../../../kit/focusing";
import { Status } from "../../../kit/Status";
import { lasting } from "../../../kit/time";
import { laidOut } from "../../ask/tools";
import { FixtureDialog } from "../setup/FixtureDialog";
import { useStandIns } from "../setup/useStandIns";

const KINDS: Record<Happening["kind"], { label: string; icon: LucideIcon }> = {
  told: { label: "Scripted answer", icon: User },
  said: { label: "Said", icon: MessageCircle },
  triggered: { label: "Triggered", icon: Zap },
  asked: { label: "Asked", icon: MessageCircleQuestionMark },
  noted: { label: "Note from Whittle", icon: Info },
  called: { label: "Called", icon: Wrench },
};

type Props = { id: string; experiment: number; transcript: LabTranscript };

/** A moment's element has the id `id-INDEX`, so that a verdict can lead to it. */
export function Timeline({ id, experiment, transcript: { moments, answer, ms } }: Props) {
  const offers = useAnswer("stand_ins", { experiment }).data ?? [];
  const chosen = offers.flatMap(({ standIn, isChosen }) => (isChosen ? standIn : []));
  const standIns = useStandIns(experiment, chosen);
  const standInOf = (tool: string) => standIns.find(({ tools }) => tools.some(({ name }) => name === tool))?.standIn;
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
        const standIn = what.kind === "called" ? standInOf(what.tool) : undefined;
        const isEcho = what.kind === "asked" && before?.kind === "said" && before.text.trim() === what.question;
        return (
          <li key={index} id={`${id}-${index}`} tabIndex={-1}>
            <Icon />
            <div className="line">
              <strong>{index === input ? "Told" : index === last ? "Answer" : label}</strong>
              {what.kind === "called" && (
                <>
                  <code className="clip">{what.tool}</code>
                  {standIn && (
                    <span className="badge" title="A stand-in answered. The real one was not touched.">
                      stand-in
                    </span>
                  )}
                  {what.write && <span className="badge">write</span>}
                  {what.failed && <Status is="warn">Gave an error</Status>}
                </>
              )}
              <time className="faint digits">{lasting(atMs)}</time>
            </div>
            {isEcho ? (
              <p className="faint">The words above are its question.</p>
            ) : (
              <Body what={what} experiment={experiment} standIn={standIn} />
            )}
          </li>
        );
      })}
    </ol>
  );
}

function Body({ what, experiment, standIn }: { what: Happening; experiment: number; standIn?: StandIn }) {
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
        <dd className="line">
          <Status is="warn" />
          <p className="grow soft">{what.note}</p>
          {standIn && <OpenFixture experiment={experiment} standIn={standIn} tool={what.tool} />}
        </dd>
      )}
    </dl>
  );
}

function OpenFixture(of: { experiment: number; standIn: StandIn; tool: string }) {
  const [name, setName] = useState<string | null>(null);
  const start = useCommand("stand_in_fixture", { done: setName });
  return (
    <>
      <button
        type="button"
        className="link"
        aria-label={`Open the fixture of ${of.tool}`}
        onClick={() => start.mutate(of)}
      >
        Open fixture
      </button>
      {name && <FixtureDialog experiment={of.experiment} name={name} onClose={() => setName(null)} />}
    </>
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
