// Going places: the address leads, and the tabs and the saved place follow it.

import type { Stage } from "../api/bindings";
import { command } from "../api/command";
import { openCapture } from "../surfaces/inbox/capture";
import { listenHere, ownApp, savedInMain } from "./alone";
import { paletteOpen, quickEntry } from "./panels";
import { address, inProject, type Place, parse, projectIn, tabOf, withTab } from "./place";
import { scope } from "./scope";

export const TODAY: Place = { at: "today" };
export const here = savedInMain<Place>("place", ownApp ? { at: "app", app: ownApp, path: "/" } : TODAY);
export const tabs = savedInMain<Place[]>("tabs", [TODAY]);

let lastUsed: string | undefined;

/** Marks a step of the history whose address says the whole truth. A link names no project, and keeps the present one. */
const WHOLE = "whole";
const spelled = (place: Place) => inProject(address(place), scope.get());

function arrive() {
  const { project, rest } = projectIn(location.hash);
  const place = parse(rest);
  if (project !== null || history.state === WHOLE) scope.set(project);
  if (history.state !== WHOLE) history.replaceState(WHOLE, "", inProject(rest, scope.get()));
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
  if (spelled(place) !== location.hash) history.pushState(WHOLE, "", spelled(place));
  arrive();
}

/** Leaves no step for Back to return to. */
export function goInstead(place: Place) {
  history.replaceState(WHOLE, "", spelled(place));
  arrive();
}

/** Back returns to the one before, unless this is `instead` of it. A hub follows the choice. */
export function selectProject(project: number | null, instead = false) {
  scope.set(project);
  const place: Place = here.get().at === "project" && project !== null ? { at: "project", project } : here.get();
  (instead ? goInstead : go)(place);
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
