// A route's models. Listing them is a request to the provider, so it is repeated only when there is cause.

import { useQuery } from "@tanstack/react-query";
import { ask, cache } from "../../api/hooks";

const FRESH_MS = 60_000;

/** Those that chat, or those that turn speech into text. */
export type Listing = "route_models" | "voice_models";

export function useRouteModels(route: string, listing: Listing = "route_models") {
  return useQuery({ ...ask(listing, { route }), staleTime: FRESH_MS });
}

export function listAgain(route: string) {
  void cache.resetQueries(ask("route_models", { route }));
  void cache.resetQueries(ask("voice_models", { route }));
}
