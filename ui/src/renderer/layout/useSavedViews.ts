// An app's saved views, for the palette.

import { useQuery } from "@tanstack/react-query";
import { ask } from "../../api/hooks";
import { openApp } from "../../shell/navigation";
import type { Place } from "../../shell/place";
import { awaitedView } from "./layout";

/** Those of the open app, but for the ones whose own buttons are on the screen. */
export function useSavedViews(place: Place) {
  const app = "app" in place && place.at !== "review" ? place.app : "";
  const entries = useQuery({ ...ask("layout", { app, stage: "live" }), enabled: !!app }).data ?? [];
  const here = place.at === "app" && place.path.split("?")[0];
  return entries.flatMap(({ id: { page, component, view: name }, address, pageTitle, missing }) => {
    if (name === null || missing || address.split("?")[0] === here) return [];
    const run = () => {
      awaitedView.set({ app, page, component, name });
      openApp(app, address);
    };
    return { title: `View: ${name}`, note: pageTitle, run };
  });
}
