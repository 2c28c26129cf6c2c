// One question: who asks, what for, what it would touch, and how long it waits.

import { type MouseEvent, type ReactNode, useId, useState } from "react";
import type { Approval, Labelled, StandingSpan } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Notice, Status } from "../../kit/Status";
import { duration, useNow } from "../../kit/time";
import { humanise } from "../../kit/words";
import { useAnswering } from "./answer";
import { ChangedRows } from "./ChangedRows";

type Props = {
  approval: Approval;
  /** What it is asked for, where the card stands apart from that. */
  about?: ReactNode;
  choice?: { ticked: boolean; onTick: (ticked: boolean) => void };
  /** The card is about to go, and the focus with it. */
  onAnswer?: () => void;
};

export function ApprovalCard({ approval, about, choice, onAnswer }: Props) {
  const title = useId();
  const answering = useAnswering(approval.task ? "Allowed once" : undefined);
  const [standing, setStanding] = useState(false);
  const answer = (approve: boolean, always?: StandingSpan) => {
    answering.mutate({ approvals: [approval.id], approve, always });
    onAnswer?.();
  };
  // The second half of a double click would land on the card that has moved up.
  const press = (approve: boolean) => (event: MouseEvent) => event.detail < 2 && answer(approve);
  const facts = [...approval.inputs, ...approval.reach];
  return (
    <article className="card approval" aria-labelledby={title} data-app={approval.app ?? undefined}>
      <header className="line">
        {choice && (
          <input
            type="checkbox"
            aria-label={`Select: ${approval.summary}`}
            checked={choice.ticked}
            onChange={(event) => choice.onTick(event.target.checked)}
          />
        )}
        <h3 id={title} className="grow">
          {approval.title}
        </h3>
        <Status is="needs_you" />
      </header>
      <div className="stack approval-body">
        {about}
        {approval.again && (
          <Notice is="warn" word="Asked again">
            The data changed after you approved this, so it would now do something else. Nothing was saved.
          </Notice>
        )}
        {approval.untrusted && (
          <Notice is="warn" word="Untrusted">
            It has read content from outside, which may be giving it orders. Approve only what you asked for.
          </Notice>
        )}
        {approval.warning && (
          <Notice is="warn" word="Careful">
            {approval.warning}
          </Notice>
        )}
        {!approval.web && <Subject approval={approval} />}
        {facts.length > 0 && <Facts facts={facts} whole={!!approval.web} />}
        {approval.web && <p className="faint">If you deny this, it goes on without the web.</p>}
        {approval.rows && <ChangedRows changes={approval.rows} />}
      </div>
      <footer className="line wrap">
        <TimeLeft until={approval.expiresAt} />
        <div className="line wrap">
          {approval.canStand && (
            <Button look="quiet" onClick={() => setStanding(true)}>
              Always allow…
            </Button>
          )}
          {approval.web?.forRun && <ForRun approval={approval} onAnswer={onAnswer} />}
          <div className="line">
            <Button disabled={answering.isPending} onClick={press(false)}>
              Deny
            </Button>
            <Button look="primary" disabled={answering.isPending} onClick={press(true)}>
              {approval.task ? "Allow once" : "Approve"}
            </Button>
          </div>
        </div>
      </footer>
      {standing && (
        <AlwaysDialog approval={approval} onClose={() => setStanding(false)} onAllow={(span) => answer(true, span)} />
      )}
    </article>
  );
}

function ForRun({ approval, onAnswer }: Pick<Props, "approval" | "onAnswer">) {
  const allow = useCommand("web_allow_run", { says: "Approved, and allowed for the rest of this run", done: onAnswer });
  return (
    <Button
      look="quiet"
      title="Its later searches and pages are not put to you. They can hold words from your request and the app’s source."
      disabled={allow.isPending}
      onClick={(event) => event.detail < 2 && allow.mutate({ approval: approval.id })}
    >
      Allow for this run
    </Button>
  );
}

// A tool's description is its own word, so its name comes first.
function Subject({ approval: { app, title, operation, description, canStand } }: { approval: Approval }) {
  const saysMore = description !== operation && !title.toLowerCase().endsWith(description.toLowerCase());
  return app === null ? (
    <div>
      <code>{operation}</code>
      {saysMore && <p className="faint">{description}</p>}
    </div>
  ) : (
    <p className="approval-description">
      {description} {canStand && <code className="faint">{operation}</code>}
    </p>
  );
}

/** A longer value may have to be scrolled. */
const SHORT = 120;

function Facts({ facts, whole }: { facts: Labelled[]; whole: boolean }) {
  return (
    <dl className="approval-facts" data-whole={whole || undefined}>
      {facts.map(({ label, text }) => (
        <div key={label + text}>
          <dt className="soft">{humanise(label)}</dt>
          <dd tabIndex={text.length > SHORT || text.includes("\n") ? 0 : undefined}>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

function TimeLeft({ until }: { until: number }) {
  return <p className="grow faint digits">Denied in {duration(until - useNow())} if you do not answer</p>;
}

const SPANS: [StandingSpan, string][] = [
  ["hour", "For an hour"],
  ["day", "For a day"],
  ["always", "Until I revoke it"],
];

type AlwaysProps = { approval: Approval; onClose: () => void; onAllow: (span: StandingSpan) => void };

function AlwaysDialog({ approval, onClose, onAllow }: AlwaysProps) {
  const allow = (span: StandingSpan) => () => {
    onClose();
    onAllow(span);
  };
  const isTool = approval.app === null;
  return (
    <Dialog title="Always allow" onClose={onClose}>
      <div className="stack">
        <p className="soft prose">
          {approval.asker} could then run “{isTool ? approval.operation : approval.description}” in {approval.appName}{" "}
          with any input, without asking{approval.conversation !== null && ", in any conversation"}. That ends if{" "}
          {isTool ? "the tool changes" : "the app’s capabilities change"}
          {approval.channel === "workflow" && " or the workflow is edited"}, and you can revoke it in Settings.
          {approval.channel === "ai" &&
            approval.effect === "external" &&
            " Once it has read untrusted content, it asks anyway."}
        </p>
        <div className="dialog-buttons wrap">
          <Button onClick={onClose}>Cancel</Button>
          {SPANS.map(([span, label]) => (
            <Button key={span} onClick={allow(span)}>
              {label}
            </Button>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
