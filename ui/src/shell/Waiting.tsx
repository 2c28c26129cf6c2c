// A line along the window's top while the host keeps the person waiting, whichever control they used.

import { type Query, useIsFetching, useIsMutating } from "@tanstack/react-query";
import type { Name } from "../api/command";

/** An answer that is only being brought up to date is already on the screen, as the projects are while git is asked. */
const isAwaited = (query: Query) =>
  query.state.data === undefined && query.isActive() && query.queryKey[0] !== ("projects_refresh" satisfies Name);

export function Waiting() {
  return useIsMutating() + useIsFetching({ predicate: isAwaited }) > 0 && <div className="waiting-line" />;
}
