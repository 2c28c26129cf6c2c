// A line along the window's top while the host keeps the person waiting, whichever control they used.

import { type Query, useIsFetching, useIsMutating } from "@tanstack/react-query";

/** An answer that is only being brought up to date is already on the screen. */
const isAwaited = (query: Query) => query.state.data === undefined && query.isActive();

export function Waiting() {
  return useIsMutating() + useIsFetching({ predicate: isAwaited }) > 0 && <div className="waiting-line" />;
}
