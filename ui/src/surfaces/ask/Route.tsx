// Where the next message would go and what the model may do, editable until it is sent.

import { Eye, Lock, PencilLine, Shield } from "lucide-react";
import type { ReactNode } from "react";
import type { AskConversation, Classification, Tier } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Status } from "../../kit/Status";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "../../kit/words";
import { ModelButton } from "../settings/ModelButton";
import { Choose } from "./Choose";
import { isWorking } from "./conversations";
import { type Open, reviseAndReturn } from "./opening";
import { useChoice } from "./sending";

const READER = { label: "Reader", meaning: "Only reads. It cannot change anything or reach the network." };
const ACTOR = { label: "Actor", meaning: "Can also make changes, and asks you before each one." };
const HANDOVER = {
  label: "Continue as actor…",
  meaning: "It has read untrusted content, so only a summary that you review goes on.",
};

const rank = (value: Classification) => CLASSIFICATION_CHOICES.findIndex((choice) => choice.value === value);

type Props = { id: Open; conversation: AskConversation | undefined; onContinue: () => void };

/** `children` come first on its line. */
export function Route({ id, conversation, onContinue, children }: Props & { children: ReactNode }) {
  const { preview } = useChoice(id);
  const routes = useAnswer("model_settings", {}).data?.routes;
  if (!preview) return <div className="ask-route" />;
  const { routing, floor, floorReason, suggested, mayAct } = preview;
  const working = isWorking(conversation);
  const classifications = CLASSIFICATION_CHOICES.map(({ value, label }) => ({
    value,
    label,
    meaning: (rank(value) < rank(floor) && floorReason) || CLASSIFICATIONS[value].meaning,
    note: value === suggested ? "Suggested" : undefined,
    disabled: rank(value) < rank(floor),
  }));
  return (
    <div className="ask-route line wrap">
      {children}
      <ModelButton
        label="Model"
        className="button quiet ask-choice"
        model={routing.model}
        location={routing.location}
        classification={routing.classification}
        disabled={working || !routes?.length}
        onPick={(model) => reviseAndReturn(id, { model })}
      />
      <Choose<Classification>
        label="Classification"
        icon={routing.classification === "private_sensitive" ? Lock : Shield}
        value={routing.classification}
        choices={classifications}
        disabled={working}
        // The suggested one goes on following what is attached.
        onPick={(value) => reviseAndReturn(id, { classification: value === suggested ? null : value })}
      />
      {conversation?.untrusted && (
        <p className="line wrap ask-untrusted">
          <Status is="warn">Has read untrusted content</Status>
          {mayAct ? (
            <span className="faint">{conversation.task ? "Every change asks." : "Every external call asks."}</span>
          ) : (
            <button
              type="button"
              className="link"
              data-command="Continue as actor"
              disabled={working}
              onClick={onContinue}
            >
              Continue as actor
            </button>
          )}
        </p>
      )}
    </div>
  );
}

export function TierChoice({ id, conversation, onContinue }: Props) {
  const { preview } = useChoice(id);
  if (!preview) return null;
  const { tier, mayAct } = preview;
  return (
    <Choose<Tier>
      label="Tier"
      icon={tier === "reader" ? Eye : PencilLine}
      value={tier}
      choices={[
        { value: "reader", ...READER },
        { value: "actor", ...(mayAct ? ACTOR : HANDOVER) },
      ]}
      disabled={isWorking(conversation)}
      onPick={(tier) => (tier === "actor" && !mayAct ? onContinue() : reviseAndReturn(id, { tier }))}
    />
  );
}
