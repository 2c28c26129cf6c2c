// For a person who only wants apps: the other surfaces are not offered, and all that is in them stays.

import { saved, useStore } from "../../kit/store";
import { type Place, surfaceOf } from "../../shell/place";

export const appsOnly = saved("apps only", false);

/** Whether the rail and the palette offer a place. A link or a notification can still lead to any. */
export function useShown() {
  const only = useStore(appsOnly);
  return (place: Place) =>
    !only || ["needs", "backlog"].includes(place.at) || ["apps", "settings"].includes(surfaceOf(place));
}

/** The surface that a place is shown under, as Apps takes in what is left of Today. */
export function useSurface() {
  const only = useStore(appsOnly);
  return (place: Place) => (only && surfaceOf(place) === "today" ? "apps" : surfaceOf(place));
}
