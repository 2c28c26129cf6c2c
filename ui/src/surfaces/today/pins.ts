// What a place is pinned as, and where a pin leads.

import type { PinTarget } from "../../api/bindings";
import { address, type Place, parse, surfaceOf } from "../../shell/place";

export const PIN_SHORTCUT = "mod+d";

/** Nothing for what the sidebar has anyway, or for a review, which soon ends. */
export function targetOf(place: Place): PinTarget | undefined {
  if (surfaceOf(place) === "today" || place.at === "review") return undefined;
  if (place.at === "app") return { kind: "app", app: place.app, path: place.path };
  if (place.at === "project") return { kind: "project", project: place.project };
  if (place.at === "ask" && place.conversation) return { kind: "conversation", conversation: place.conversation };
  if (place.at === "bots" && place.bot) return { kind: "bot", bot: place.bot };
  if (place.at === "workflows" && place.workflow) return { kind: "workflow", workflow: place.workflow };
  if (place.at === "experiment") return { kind: "experiment", experiment: place.experiment };
  return { kind: "screen", address: address(place) };
}

export function placeOf(target: PinTarget): Place {
  switch (target.kind) {
    case "app":
      return { at: "app", app: target.app, path: target.path };
    case "project":
      return { at: "project", project: target.project };
    case "conversation":
      return { at: "ask", conversation: target.conversation };
    case "bot":
      return { at: "bots", bot: target.bot };
    case "workflow":
      return { at: "workflows", workflow: target.workflow };
    case "experiment":
      return { at: "experiment", experiment: target.experiment };
    case "screen":
      return parse(target.address);
  }
}
