// What the palette offers of the inbox.

import { Command } from "cmdk";
import { CircleCheck, Inbox } from "lucide-react";
import { useState } from "react";
import { useCommand } from "../../api/hooks";
import { here } from "../../shell/navigation";
import { useScope } from "../../shell/scope";
import { selectionChip } from "../ask/chips";
import { CAPTURE_SHORTCUT, openCapture } from "./capture";
import { sayAdded } from "./reading";
import { sourceOf } from "./selected";

/** "capture buy milk" says what is meant, so it comes before everything else. */
export const CAPTURES = /^capture:?\s+/i;

/** Selected text starts from the classification of where it is. */
export function useCaptureCommand(selected: string) {
  const [chip] = useState(() => selectionChip(selected, here.get()));
  return {
    title: selected ? "Capture the selected text" : "Capture…",
    note: "To the inbox, by text or voice",
    icon: <Inbox />,
    shortcut: CAPTURE_SHORTCUT,
    run: async () => openCapture(selected, selected ? await sourceOf(chip) : undefined),
  };
}

/** For whatever has been typed. */
export function KeepTyped({ typed, onPick }: { typed: string; onPick: (run: () => unknown) => void }) {
  const text = typed.replace(CAPTURES, "");
  const project = useScope() ?? null;
  const add = useCommand("commitment_add", { says: sayAdded });
  return (
    <Command.Group heading="Keep it">
      <Command.Item value={`Capture ${typed}`} onSelect={() => onPick(() => openCapture(text))}>
        <Inbox />
        <span className="clip">Capture “{text}”</span>
      </Command.Item>
      <Command.Item
        value={`Commit ${typed}`}
        onSelect={() => onPick(() => add.mutate({ typed: { text, due: null, notes: "", project } }))}
      >
        <CircleCheck />
        <span className="clip">Add the commitment “{text}”</span>
      </Command.Item>
    </Command.Group>
  );
}
