// What the palette offers of the inbox.

import { Command } from "cmdk";
import { CircleCheck, Inbox } from "lucide-react";
import { useState } from "react";
import { useAnswer, useCommand } from "../../api/hooks";
import { here } from "../../shell/navigation";
import { address } from "../../shell/place";
import { useScope } from "../../shell/scope";
import { placeOf, selectionChip } from "../ask/chips";
import { CAPTURE_SHORTCUT, openCapture } from "./capture";
import { sayAdded } from "./reading";

/** "capture buy milk" says what is meant, so it comes before everything else. */
export const CAPTURES = /^capture:?\s+/i;

/** Text that is selected in an app starts from the classification of the app's data. */
export function useCaptureCommand(selected: string) {
  const [from] = useState(() => placeOf(selectionChip(selected, here.get())));
  const app = useAnswer("apps", {}).data?.find(({ id }) => from && "app" in from && from.app === id);
  const source =
    selected && app && from
      ? { title: app.name, address: address(from), classification: app.classification }
      : undefined;
  return {
    title: selected ? "Capture the selected text" : "Capture…",
    note: "To the inbox, by text or voice",
    icon: <Inbox />,
    shortcut: CAPTURE_SHORTCUT,
    run: () => openCapture(selected, source),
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
