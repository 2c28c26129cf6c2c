// Shows and sets the model that turns speech into text.

import type { ModelSettings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { modelParts } from "../../kit/words";
import { ModelButton } from "../settings/ModelButton";

export const VOICE_ROUTES = "It needs a route, added in Settings, to OpenAI, Groq, Mistral or a Whisper server.";

type Props = { settings: ModelSettings; disabled?: boolean; onPicked?: () => void };

export function VoiceModel({ settings: { voiceModel: model, routes }, disabled, onPicked }: Props) {
  const routing = useAnswer("routing_preview", { model, classification: "internal" }).data;
  const set = useCommand("voice_model_set", {
    says: (_, picked) => `${modelParts(picked.model ?? "").name} is the voice model`,
    done: onPicked,
  });
  return (
    <ModelButton
      label="Voice model"
      className="input grow"
      listing="voice_models"
      model={model}
      location={(model && routing?.location) || null}
      disabled={!!disabled || routes.length === 0}
      onPick={(picked) => set.mutate({ model: picked })}
    />
  );
}
