// The microphone, as samples at the rate that speech models listen at. Plain samples need no codec on any system.

import tap from "./tap.js?url&no-inline";

export const RATE = 16_000;
/** A microphone gives only zeros until it has started, and a muted one gives them for ever. */
const WARM_UP_SECONDS = 3;

const FAULTS: Record<string, string> = {
  NotAllowedError: "Whittle may not use the microphone. Allow it in your system’s privacy settings.",
  NotReadableError: "The microphone could not be opened. Another program may be using it.",
};

export function whyDeaf(cause: unknown): string {
  const { name } = cause as Error;
  const isMissing = name === "NotFoundError" || name === "OverconstrainedError";
  if (isMissing) return "No microphone was found. Plug one in, then record again.";
  return FAULTS[name] ?? `The microphone could not be opened: ${cause}`;
}

/** Hears until `signal` aborts. `onLost` is for a microphone that was unplugged. */
export async function listen(signal: AbortSignal, onSound: (piece: Int16Array) => void, onLost: () => void) {
  // Nothing is played, so there is no echo to cancel.
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false } });
  const atEnd = (work: () => void) => (signal.aborted ? work() : signal.addEventListener("abort", work));
  for (const track of stream.getTracks()) {
    track.onended = onLost;
    atEnd(() => track.stop());
  }
  if (signal.aborted) return;
  const context = new AudioContext({ sampleRate: RATE });
  atEnd(() => void context.close());
  await context.audioWorklet.addModule(tap);
  if (signal.aborted) return;
  const node = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
  let awaited = WARM_UP_SECONDS * RATE;
  node.port.onmessage = ({ data: piece }: MessageEvent<Int16Array>) => {
    awaited = piece.some(Boolean) ? 0 : awaited - piece.length;
    if (awaited <= 0 && !signal.aborted) onSound(piece);
  };
  // Only what leads to the speakers is run. The tap gives them silence.
  context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  await context.resume();
}

/** From 0 to 1, over the 50 dB in which speech lies. */
export function loudness(piece: Int16Array): number {
  const peak = piece.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  return Math.max(0, 1 + (20 * Math.log10(peak / 0x8000)) / 50);
}

export function asBase64(pieces: Int16Array[]): string {
  return btoa(pieces.map((piece) => String.fromCharCode(...new Uint8Array(piece.buffer))).join(""));
}
