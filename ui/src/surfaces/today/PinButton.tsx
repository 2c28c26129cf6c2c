// Keeps the open place in Today's sidebar, or takes it out again.

import { Pin, PinOff } from "lucide-react";
import { useAnswer, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { address, type Place } from "../../shell/place";
import { useLabel } from "../../shell/TabBar";
import { PIN_SHORTCUT, placeOf, targetOf } from "./pins";

export function PinButton({ place }: { place: Place }) {
  const pins = useAnswer("pins", {}).data;
  const add = useCommand("pin_add", { says: ({ title }) => `Pinned “${title}”` });
  const remove = useCommand("pin_remove", { says: "Unpinned" });
  const tab = useLabel(place).title;
  const target = targetOf(place);
  if (!target) return null;
  const pinned = pins?.find((pin) => address(placeOf(pin.target)) === address(placeOf(target)));
  const label = pinned ? "Unpin from the sidebar" : "Pin to the sidebar";
  return (
    <IconButton
      label={label}
      icon={pinned ? PinOff : Pin}
      shortcut={PIN_SHORTCUT}
      data-command={label}
      onClick={() => (pinned ? remove.mutate({ pin: pinned.id }) : add.mutate({ target, title: titleOf(place, tab) }))}
    />
  );
}

/** A screen is called what it calls itself, and a search is known by its words. */
function titleOf(place: Place, tab: string) {
  const query = new URLSearchParams("query" in place ? place.query : "");
  const own = query.get("q") ?? document.querySelector("main h1")?.textContent;
  return !own || own === tab ? tab : `${tab}: ${own}`;
}
