// One step from a route to a default model, on Today and in Settings.

import type { RouteForm, RouteSummary } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { modelParts } from "../../kit/words";

export const useSetUp = (showsFailure: boolean) =>
  useCommand("route_set_up", { says: (model) => `Ready to build with ${modelParts(model).name}`, showsFailure });

export const formOf = ({ name, kind, location, baseUrl }: RouteSummary): RouteForm => ({
  name,
  kind,
  location,
  baseUrl: kind === "claude-code" ? null : baseUrl,
});
