// What the list, the screen and the dialogs all show of a connection.

import { Globe, SquareTerminal } from "lucide-react";
import type { Classification, ConnectionState, ConnectionTarget } from "../../api/bindings";
import { ClassificationField } from "../../kit/fields";
import { Status, type StatusName } from "../../kit/Status";

const STATES: Record<ConnectionState, [StatusName, string?]> = {
  off: ["off"],
  not_run: ["not_run", "Not tested"],
  testing: ["running", "Testing"],
  signing_in: ["running", "Signing in"],
  signed_out: ["needs_you", "Signed out"],
  failed: ["fail"],
  ok: ["ok"],
};

export function StateOf({ state }: { state: ConnectionState }) {
  const [is, word] = STATES[state];
  return <Status is={is}>{word}</Status>;
}

export const lineOf = (target: ConnectionTarget) => (target.kind === "http" ? target.url : target.command);

export function Tile({ target }: { target: ConnectionTarget }) {
  return <span className="tile">{target.kind === "http" ? <Globe /> : <SquareTerminal />}</span>;
}

type ClassificationProps = { value: Classification; onChange: (value: Classification) => void };

export function WhatItGives(props: ClassificationProps) {
  return <ClassificationField label="Classification of what it gives" {...props} />;
}
