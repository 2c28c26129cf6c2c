// Where the next message would go and what the model may do, editable until it is sent.

import { Command } from "cmdk";
import { Check, ChevronDown, Eye, Lock, type LucideIcon, PencilLine, Shield } from "lucide-react";
import { useState } from "react";
import type { AskConversation, Classification, Tier } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Floating } from "../../kit/Picker";
import { Status } from "../../kit/Status";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "../../kit/words";
import { ModelButton } from "../settings/ModelButton";
import { type Draft, type Open, revise, wantsFocus } from "./opening";
import { useChoice } from "./sending";

const TIERS = {
  reader: { label: "Reader", meaning: "Only reads. It cannot change anything or reach the network." },
  actor: { label: "Actor", meaning: "Can also make changes, and asks you before each one." },
};

const rank = (value: Classification) => CLASSIFICATION_CHOICES.findIndex((choice) => choice.value === value);

type Props = { id: Open; conversation: AskConversation | undefined; onContinue: () => void };

export function Route({ id, conversation, onContinue }: Props) {
  const { preview } = useChoice(id);
  const routes = useAnswer("model_settings", {}).data?.routes;
  if (!preview) return <div className="ask-route" />;
  const { routing, floor, floorReason, suggested, tier, mayAct } = preview;
  const working = !!conversation && conversation.state !== "idle";
  const choose = (change: Partial<Draft>) => {
    revise(id, change);
    wantsFocus.set(true);
  };
  const classifications = CLASSIFICATION_CHOICES.map(({ value, label }) => ({
    value,
    label,
    meaning: (rank(value) < rank(floor) && floorReason) || CLASSIFICATIONS[value].meaning,
    note: value === suggested ? "Suggested" : undefined,
    disabled: rank(value) < rank(floor),
  }));
  const actor = mayAct
    ? TIERS.actor
    : {
        label: "Continue as actor…",
        meaning: "It has read untrusted content, so only a summary that you review goes on.",
      };
  return (
    <div className="ask-route line wrap">
      <ModelButton
        label="Model"
        className="button quiet"
        model={routing.model}
        location={routing.location}
        classification={routing.classification}
        disabled={working || !routes?.length}
        onPick={(model) => choose({ model })}
      />
      <Choose<Classification>
        label="Classification"
        icon={routing.classification === "private_sensitive" ? Lock : Shield}
        value={routing.classification}
        choices={classifications}
        disabled={working}
        // The suggested one goes on following what is attached.
        onPick={(value) => choose({ classification: value === suggested ? null : value })}
      />
      <Choose<Tier>
        label="Tier"
        icon={tier === "reader" ? Eye : PencilLine}
        value={tier}
        choices={[
          { value: "reader", ...TIERS.reader },
          { value: "actor", ...actor },
        ]}
        disabled={working}
        onPick={(tier) => (tier === "actor" && !mayAct ? onContinue() : choose({ tier }))}
      />
      {conversation?.untrusted && (
        <p className="line wrap ask-untrusted">
          <Status is="warn">Has read untrusted content</Status>
          {mayAct ? (
            <span className="faint">Every external call asks.</span>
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

type ChooseProps<T> = {
  label: string;
  icon: LucideIcon;
  value: T;
  choices: { value: T; label: string; meaning: string; note?: string; disabled?: boolean }[];
  disabled: boolean;
  onPick: (value: T) => void;
};

function Choose<T extends string>({ label, icon: Icon, value, choices, disabled, onPick }: ChooseProps<T>) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const chosen = choices.find((choice) => choice.value === value);
  return (
    <>
      <button
        type="button"
        className="button quiet"
        title={chosen?.meaning}
        aria-label={`${label}: ${chosen?.label}`}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        disabled={disabled}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        <Icon />
        {chosen?.label}
        <ChevronDown />
      </button>
      {anchor && (
        <Floating anchor={anchor} label={label} className="picker ask-choices" onClose={() => setAnchor(null)}>
          <Command label={label} defaultValue={value} loop>
            <Command.List label={label} tabIndex={0} ref={(list) => list?.focus()}>
              {choices.map((choice) => (
                <Command.Item
                  key={choice.value}
                  value={choice.value}
                  disabled={choice.disabled}
                  aria-checked={choice === chosen}
                  onSelect={() => {
                    setAnchor(null);
                    onPick(choice.value);
                  }}
                >
                  <div className="grow">
                    {choice.label} <span className="faint">{choice.note}</span>
                    <p className="faint">{choice.meaning}</p>
                  </div>
                  {choice === chosen && <Check />}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Floating>
      )}
    </>
  );
}
