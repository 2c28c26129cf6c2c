// The voice model, and the recordings that were never turned into text.

import { Trash2, X } from "lucide-react";
import type { ModelSettings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { clock, useDiscard } from "./recordings";
import { VoiceModel } from "./VoiceModel";

export function VoiceSettings({ settings }: { settings: ModelSettings }) {
  const recordings = useAnswer("recordings", {}).data ?? [];
  const unset = useCommand("voice_model_set", { says: "No voice model is set" });
  const discard = useDiscard("Recording discarded");
  return (
    <Section
      title="Voice"
      about="Turns what you dictate into text: OpenAI, Groq, Mistral or a Whisper server on this machine. Routing applies."
    >
      <div className="line">
        <VoiceModel settings={settings} />
        {settings.voiceModel && (
          <IconButton label="Unset the voice model" icon={X} onClick={() => unset.mutate({ model: null })} />
        )}
      </div>
      {recordings.length > 0 && (
        <ul className="card rows" aria-label="Kept recordings">
          {recordings.map(({ name, seconds, path }) => (
            <li key={name} className="line">
              <span>Kept recording</span>
              <span className="grow clip mono faint" title={path}>
                {path}
              </span>
              <span className="digits soft">{clock(seconds)}</span>
              <IconButton label={`Discard ${name}.wav`} icon={Trash2} onClick={() => discard.mutate({ name })} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
