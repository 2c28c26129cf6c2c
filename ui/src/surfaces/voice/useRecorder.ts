// One recording, from opening the microphone until the host has it on disk.

import { useEffect, useRef, useState } from "react";
import type { Classification, RecordingName } from "../../api/bindings";
import { asFailure, command } from "../../api/command";
import { asBase64, listen, loudness, RATE, whyDeaf } from "./microphone";
import { recordingsChanged } from "./recordings";

export const BARS = 64;
export const MOST_SECONDS = 600;
/** Sound is still on its way when the button is pressed. */
const TAIL_MS = 300;
/** A shorter one that is left was begun by mistake. */
const WORTH_KEEPING_SECONDS = 3;

type Take = { pieces: Int16Array[]; samples: number; microphone: AbortController };

export type Recorder = ReturnType<typeof useRecorder>;

/** A `held` recording is one that the host could not keep, and that is still in memory. */
type Phase = "idle" | "opening" | "recording" | "keeping" | "held";

export function useRecorder(name: RecordingName, classification: Classification | null) {
  // The microphone may end a take long after it began, by when the person has chosen.
  const latest = useRef(classification);
  latest.current = classification;
  const take = useRef<Take | null>(null);
  const [phase, setPhase] = useState<Phase>("idle");
  const [heard, setHeard] = useState({ seconds: 0, levels: [] as number[] });
  const [fault, setFault] = useState<string | null>(null);

  const drop = () => {
    take.current?.microphone.abort();
    take.current = null;
    setPhase("idle");
  };

  /** Whether the host has it. */
  const keep = async () => {
    const ended = take.current;
    if (!ended) return false;
    ended.microphone.abort();
    take.current = null;
    setPhase("keeping");
    try {
      await command("recording_keep", { name, classification: latest.current, sound: asBase64(ended.pieces) });
      await recordingsChanged();
      setFault(null);
      setPhase("idle");
      return true;
    } catch (cause) {
      const { code, message } = asFailure(cause);
      take.current = code === "invalid" ? null : ended;
      setFault(message);
      setPhase(take.current ? "held" : "idle");
      return false;
    }
  };

  const start = () => {
    drop();
    const begun: Take = { pieces: [], samples: 0, microphone: new AbortController() };
    take.current = begun;
    setFault(null);
    setHeard({ seconds: 0, levels: [] });
    setPhase("opening");
    const hear = (piece: Int16Array) => {
      if (begun.pieces.push(piece) === 1) setPhase("recording");
      begun.samples += piece.length;
      const seconds = Math.floor(begun.samples / RATE);
      setHeard(({ levels }) => ({ seconds, levels: [...levels.slice(1 - BARS), loudness(piece)] }));
      if (seconds >= MOST_SECONDS) void keep();
    };
    listen(begun.microphone.signal, hear, keep).catch((cause) => {
      if (take.current !== begun) return;
      drop();
      setFault(whyDeaf(cause));
    });
  };

  const finish = async () => {
    setPhase("keeping");
    await new Promise((resolve) => setTimeout(resolve, TAIL_MS));
    return keep();
  };

  const leave = useRef(drop);
  leave.current = () => ((take.current?.samples ?? 0) >= WORTH_KEEPING_SECONDS * RATE ? void keep() : drop());
  useEffect(() => () => leave.current(), []);

  return { phase, ...heard, fault, start, finish, drop };
}
