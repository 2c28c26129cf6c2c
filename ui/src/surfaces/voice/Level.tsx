// What the microphone hears, and for how long it has.

import type { Recording } from "../../api/bindings";
import { Status } from "../../kit/Status";
import { clock } from "./recordings";
import { BARS, MOST_SECONDS, type Recorder } from "./useRecorder";

type Props = { recorder: Recorder; kept: Recording | undefined; transcribing: boolean };

export function Level({ recorder: { phase, seconds, levels }, kept, transcribing }: Props) {
  const isKept = phase === "idle" && kept;
  const isEnding = phase === "recording" && seconds >= MOST_SECONDS - 60;
  return (
    <div className="card stack voice-level" data-live={phase === "recording"}>
      <div className="line">
        <span className="grow" role="status">
          {transcribing || phase === "keeping" ? (
            <Status is="running">{transcribing ? "Transcribing" : "Saving"}</Status>
          ) : phase === "opening" ? (
            <Status is="not_run">Opening the microphone</Status>
          ) : phase === "recording" ? (
            <Status is="needs_you">Listening</Status>
          ) : isKept ? (
            <Status is="ok">Kept on this machine</Status>
          ) : (
            <Status is="off">Not recording</Status>
          )}
        </span>
        <span className="digits soft">
          {clock(isKept ? kept.seconds : seconds)}
          {isEnding && ` of ${clock(MOST_SECONDS)}`}
        </span>
      </div>
      <div className="voice-bars" aria-hidden>
        {Array.from({ length: BARS }, (_, bar) => (
          <span key={bar} style={{ height: `${100 * (levels[bar - BARS + levels.length] ?? 0)}%` }} />
        ))}
      </div>
    </div>
  );
}
