// What the person is looking at, as chips.

import type { AskChip } from "../../api/bindings";
import type { Place } from "../../shell/place";

export function chipOf(place: Place): AskChip | null {
  if (place.at === "app") return { kind: "page", app: place.app, path: place.path };
  if ("app" in place) return { kind: "app", app: place.app };
  if (place.at === "project") return { kind: "project", project: place.project };
  if (place.at === "build") return { kind: "build", build: place.build };
  if (place.at === "traces" && place.run) return { kind: "run", run: place.run };
  if (place.at === "connections" && place.connection) return { kind: "connection", connection: place.connection };
  if (place.at === "workflows" && place.workflow) return { kind: "workflow", workflow: place.workflow };
  return null;
}

/** The same for a chip and for the host's copy of it, whatever the order of their fields. */
export const keyOf = (chip: AskChip) =>
  JSON.stringify(chip, [
    "kind",
    "app",
    "path",
    "text",
    "within",
    "run",
    "build",
    "connection",
    "workflow",
    "project",
    "entry",
    "conversation",
  ]);

export const withChips = (chips: AskChip[], more: AskChip[]) => [
  ...new Map([...chips, ...more].map((chip) => [keyOf(chip), chip])).values(),
];

/** Selected text takes the classification of the app's card, entry or conversation that it is in, or else of the open screen. */
export function selectionChip(text: string, place: Place): AskChip {
  return { kind: "selection", text, within: aroundSelection() ?? chipOf(place) };
}

function aroundSelection(): AskChip | undefined {
  const anchor = getSelection()?.anchorNode;
  const element = anchor instanceof Element ? anchor : anchor?.parentElement;
  const { app, libraryEntry, conversation } =
    element?.closest<HTMLElement>("[data-app], [data-library-entry], [data-conversation]")?.dataset ?? {};
  if (libraryEntry) return { kind: "entry", entry: libraryEntry };
  if (conversation) return { kind: "conversation", conversation: Number(conversation) };
  return app ? { kind: "app", app } : undefined;
}

/** Where a chip leads back to. */
export function placeOf(chip: AskChip): Place | null {
  switch (chip.kind) {
    case "app":
    case "page":
      return { at: "app", app: chip.app, path: "path" in chip ? chip.path : "/" };
    case "selection":
      return chip.within && placeOf(chip.within);
    case "conversation":
      return { at: "ask", conversation: chip.conversation };
    case "run":
      return { at: "traces", run: chip.run };
    case "build":
      return { at: "build", build: chip.build };
    case "connection":
      return { at: "connections", connection: chip.connection };
    case "entry":
      return { at: "find", query: `entry=${chip.entry}` };
    case "project":
      return { at: "project", project: chip.project };
    case "workflow":
      return { at: "workflows", workflow: chip.workflow };
  }
}
