// The model for each tier of a plan's steps.

import { X } from "lucide-react";
import type { ModelSettings, ModelTier, TierModel } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { modelParts } from "../../kit/words";
import { ModelButton } from "./ModelButton";

const TIERS: Record<ModelTier, { label: string; about: string }> = {
  light: { label: "Light", about: "Few criteria, and nothing that writes" },
  standard: { label: "Standard", about: "Most steps" },
  deep: { label: "Deep", about: "Converts rows, reaches outside, or is large" },
};

export function Tiers({ settings }: { settings: ModelSettings }) {
  if (settings.routes.length === 0) return null;
  return (
    <Section title="Plan steps" about="Whittle gives each step of a plan a tier. You see its model before it starts.">
      <ul className="card rows">
        {settings.tiers.map((tier) => (
          <Tier key={tier.tier} {...tier} />
        ))}
      </ul>
    </Section>
  );
}

function Tier({ tier, model }: TierModel) {
  const { label, about } = TIERS[tier];
  const routing = useAnswer("routing_preview", { model, classification: "internal" }).data;
  const set = useCommand("tier_model_set", {
    says: (_, picked) => `${label} steps use ${picked.model ? modelParts(picked.model).name : "the request’s model"}`,
  });
  return (
    <li className="line wrap" aria-label={label}>
      <div className="grow">
        <h3>{label}</h3>
        <p className="faint">{about}</p>
      </div>
      <div className="line tier-model">
        <ModelButton
          label={`${label} model`}
          className="input grow"
          model={model}
          unset="Same as the request"
          location={(model && routing?.location) || null}
          disabled={false}
          onPick={(picked) => set.mutate({ tier, model: picked })}
        />
        {model && (
          <IconButton label={`Unset the ${tier} model`} icon={X} onClick={() => set.mutate({ tier, model: null })} />
        )}
      </div>
    </li>
  );
}
