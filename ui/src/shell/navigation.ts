// Going places: the address leads, and the tabs and the saved place follow it.

import type { Stage } from "../api/bindings";
import { command } from "../api/command";
import { openCapture } from "../surfaces/inbox/capture";
import { listenHere, ownApp, savedInMain } from "./alone";
import { paletteOpen, quickEntry } from "./panels";
import { address, type Place, parse, tabOf, withTab } from "./place";

export const TODAY: Place = { at: "today" };
export const here = savedInMain<Place>("place", ownApp ? { at: "app", app: ownApp, path: "/" } : TODAY);
export const tabs = savedInMain<Place[]>("tabs", [TODAY]);

let lastUsed: string | undefined;

function arrive() {
  const place = parse(location.hash);
  if (ownApp && !(place.at === "app" && place.app === ownApp)) {
    // An app's own window shows only its pages. Anywhere else opens in the main one.
    history.replaceState(null, "", address(here.get()));
    return void command("main_window", { address: address(place) });
  }
  if (place.at === "app" && place.app !== lastUsed) {
    lastUsed = place.app;
    // The page itself says so if the app has gone.
    command("app_used", { app: place.app }).catch(() => {});
  }
  tabs.set(withTab(tabs.get(), place));
  here.set(place);
}

export function go(place: Place) {
  if (address(place) !== location.hash) history.pushState(null, "", address(place));
  arrive();
}

/** Leaves no step for Back to return to. */
export function goInstead(place: Place) {
  history.replaceState(null, "", address(place));
  arrive();
}

/** An app as it is live, or its draft on a copy of the data. */
export type Target = { app: string; stage: Stage };

export const pageOf = ({ app, stage }: Target, path = "/"): Place => ({
  at: stage === "live" ? "app" : "review",
  app,
  path,
});
export const openApp = (app: string, path = "/") => go({ at: "app", app, path });
export const appAddress = (app: string, path = "/") => address({ at: "app", app, path });

/** If it is the open one, `next` or else its neighbour takes its place. */
export function closeTab(place: Place, next?: Place) {
  const index = tabs.get().findIndex((tab) => tabOf(tab) === tabOf(place));
  if (index < 1) return;
  const rest = tabs.get().toSpliced(index, 1);
  tabs.set(rest);
  if (tabOf(here.get()) === tabOf(place)) go(next ?? rest[index] ?? rest[index - 1] ?? TODAY);
}

export function followAddress() {
  if (!location.hash) history.replaceState(null, "", address(here.get()));
  arrive();
  window.addEventListener("hashchange", arrive);
  if (ownApp) return;
  void followDestination();
  void listenHere("destination", followDestination);
}

/** A click in the tray or on a notification may be what opened this window, before it could hear any event. */
async function followDestination() {
  const to = await command("destination", {});
  if (to?.at === "palette") {
    quickEntry.set(true);
    paletteOpen.set(true);
  } else if (to?.at === "capture") openCapture();
  else if (to?.at === "address") go(parse(to.address));
  else if (to) go("app" in to ? { ...to, path: "/" } : to);
}
