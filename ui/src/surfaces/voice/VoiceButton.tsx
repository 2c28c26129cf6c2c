// Speaks into a text box. The words are put there for the person to read, and are sent nowhere else.

import { AudioLines, Mic } from "lucide-react";
import { useState } from "react";
import type { Classification, RecordingName } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { lazily } from "../../kit/lazily";

const Dictation = lazily(async () => (await import("./Dictation")).Dictation);

export type VoiceProps = {
  /** With none, the person is asked for one before anything is sent. */
  classification: Classification | null;
  /** The classification is never below the one given, and the text box must take it on. */
  onText: (text: string, classification: Classification) => void;
};

/** `name` tells this text box from others, so that a kept recording comes back only to its own. */
export function VoiceButton({ name = "capture", ...props }: VoiceProps & { name?: RecordingName }) {
  const recordings = useAnswer("recordings", {}).data;
  const kept = recordings?.find((recording) => recording.name === name);
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton
        label={kept ? "Open the kept recording" : "Dictate"}
        icon={kept ? AudioLines : Mic}
        style={kept && { color: "var(--needs-you)" }}
        data-command="Dictate"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {open && recordings && <Dictation {...props} name={name} kept={kept} onClose={() => setOpen(false)} />}
    </>
  );
}
