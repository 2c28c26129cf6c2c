// Records, shows where the sound would go, and sends it when the person says so.

import { Shield } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Classification, Recording, RecordingName, Transcript } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "../../kit/words";
import { isRefused } from "../build/RouteChoice";
import { isLower } from "../inbox/capture";
import { Level } from "./Level";
import { useDiscard } from "./recordings";
import { useRecorder } from "./useRecorder";
import type { VoiceProps } from "./VoiceButton";
import { VOICE_ROUTES, VoiceModel } from "./VoiceModel";
import "./voice.css";

const UNCHOSEN = { value: "" as const, label: "Classification…" };

type Props = VoiceProps & { name: RecordingName; kept: Recording | undefined; onClose: () => void };

export function Dictation({ name, kept, classification: given, onText, onClose }: Props) {
  const settings = useAnswer("model_settings", {}).data;
  const model = settings?.voiceModel ?? null;
  const [chosen, setChosen] = useState(kept?.classification ?? null);
  const wanted = given ?? chosen;
  const recorder = useRecorder(name, wanted);
  // A kept recording goes at no less than it was made for. Another take starts afresh.
  const least = recorder.phase === "idle" ? kept?.classification : null;
  const isRaised = !!least && (!wanted || isLower(wanted, least));
  const classification = isRaised ? least : wanted;
  const preview = useAnswer("routing_preview", { model, classification: classification ?? "internal" }).data;
  const routing = model && classification ? preview : undefined;
  const discard = useDiscard();
  const transcribe = useCommand("recording_transcribe", { showsFailure: true });

  const began = useRef(!!kept);
  useEffect(() => {
    if (!model || began.current) return;
    began.current = true;
    recorder.start();
  });
  const job = useRef<string | null>(null);
  const stop = useRef(() => job.current && void command("transcription_stop", { job: job.current })).current;
  useEffect(() => () => void stop(), [stop]);

  const inHand = recorder.phase === "recording" || recorder.phase === "held";
  const isReady = !!routing && !isRefused(routing) && (inHand || (recorder.phase === "idle" && !!kept));
  const isBusy = recorder.phase === "keeping" || transcribe.isPending;
  const primary = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    // The arrow keys pass through the lowest classification on the way to the others.
    if (isReady && !(document.activeElement instanceof HTMLSelectElement)) primary.current?.focus();
  }, [isReady]);

  const confirmed = routing?.verdict === "confirm";
  const send = async () => {
    if (!classification) return;
    job.current = crypto.randomUUID();
    const order = { model, classification, confirmed, job: job.current };
    if (inHand && !(await recorder.finish())) return;
    // These are not called once the dialog has gone, so the recording outlives words that had nowhere to go.
    const onSuccess = ({ text }: Transcript) => {
      onText(text, classification);
      discard.mutate({ name });
      onClose();
    };
    transcribe.mutate({ name, order }, { onSuccess, onSettled: () => (job.current = null) });
  };
  const again = () => {
    transcribe.reset();
    recorder.start();
  };
  const throwAway = () => {
    recorder.drop();
    if (kept) discard.mutate({ name });
    onClose();
  };
  const failure = transcribe.error?.code === "cancelled" ? null : transcribe.error;

  return (
    <Dialog title="Dictate" onClose={onClose}>
      <div className="stack">
        {model || kept ? (
          <Level recorder={recorder} kept={kept} transcribing={transcribe.isPending} />
        ) : (
          settings && <p className="soft">{settings.configError?.message ?? `Choose a voice model. ${VOICE_ROUTES}`}</p>
        )}
        <div className="line">
          {settings && <VoiceModel settings={settings} disabled={isBusy} onPicked={transcribe.reset} />}
          {given && classification ? (
            <span className="line soft voice-classification" title={CLASSIFICATIONS[classification].meaning}>
              <Shield />
              {CLASSIFICATIONS[classification].label}
            </span>
          ) : (
            <Select<Classification | "">
              aria-label="Classification of the recording"
              disabled={isBusy}
              value={classification ?? ""}
              choices={[{ ...UNCHOSEN, disabled: !!chosen }, ...CLASSIFICATION_CHOICES]}
              onChange={(value) => setChosen(value || null)}
            />
          )}
        </div>
        {routing && isRefused(routing) && (
          <Notice is="warn" word="Not allowed">
            {routing.reason}
          </Notice>
        )}
        {model && !classification && <p className="faint">Choose a classification. It decides where this may go.</p>}
        {isRaised && <p className="faint">It keeps the classification that it was recorded at, and so do its words.</p>}
        {confirmed && <p className="faint">This recording will leave this machine. Your yes holds for it alone.</p>}
        {recorder.fault && <Notice is="fail">{recorder.fault}</Notice>}
        {failure && <Notice is="fail">{failure.message} The recording is kept.</Notice>}
        <div className="dialog-buttons">
          {(inHand || kept) && !isBusy && (
            <Button look="quiet" onClick={throwAway}>
              Discard
            </Button>
          )}
          <span className="grow" />
          {model && recorder.phase === "idle" && !isBusy && <Button onClick={again}>Record again</Button>}
          {transcribe.isPending ? (
            <Button onClick={stop}>Stop</Button>
          ) : inHand && !isReady ? (
            <Button onClick={recorder.finish}>Keep for later</Button>
          ) : (
            !inHand && !isBusy && <Button onClick={onClose}>Close</Button>
          )}
          <Button ref={primary} look="primary" disabled={!isReady && !isBusy} busy={isBusy} onClick={send}>
            {confirmed ? "Transcribe in the cloud" : "Transcribe"}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
