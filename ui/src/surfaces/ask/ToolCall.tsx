// A tool call: one line, which opens to its input and result.

import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { ThreadEntry } from "../../api/bindings";
import { SCROLLS } from "../../kit/focusing";
import { Status } from "../../kit/Status";
import { engineerShown } from "../../shell/panels";
import { address } from "../../shell/place";
import { useAppNames } from "../traces/words";
import { gistOf, handedTo, inputsOf, laidOut, titleOf } from "./tools";

type Props = { call: Extract<ThreadEntry, { kind: "tool" }>; waiting?: boolean };

export function ToolCall({ call: { name, input, status, result }, waiting }: Props) {
  const [open, setOpen] = useState(false);
  const names = useAppNames();
  const work = status === "succeeded" && handedTo(name, input, result);
  const outcome = status === "unknown" ? "Whittle closed while it ran. It is not repeated." : result && laidOut(result);
  return (
    <>
      <details className="ask-tool" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="line">
          <ChevronRight />
          <span className="clip">{titleOf(name)}</span>
          <span className="grow clip faint">{gistOf(input, names)}</span>
          {status === "running" && (waiting ? <Status is="needs_you">Waiting</Status> : <Status is="running" />)}
          {status === "failed" && <Status is="fail">Failed</Status>}
          {status === "denied" && <Status is="off">Denied</Status>}
          {status === "unknown" && <Status is="warn">Unknown</Status>}
        </summary>
        {open && (
          <dl {...SCROLLS}>
            {[
              ...inputsOf(input),
              { label: "Result", text: outcome || (status === "running" ? "None yet" : "None") },
            ].map(({ label, text }, index) => (
              <div key={index}>
                <dt className="faint">{label}</dt>
                <dd className="mono prose">{text}</dd>
              </div>
            ))}
          </dl>
        )}
      </details>
      {work && (
        <a
          className="button ask-build"
          href={address(work)}
          onClick={() => work.at === "app" && engineerShown.set(true)}
        >
          {work.at === "build" ? "Open the build" : "Open the draft"} <ChevronRight />
        </a>
      )}
    </>
  );
}
