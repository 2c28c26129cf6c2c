// A collection as the person wants it. The page brought its first rows; the host searches and fetches the rest.

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { ListNode, WantedRows } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { usePage, usePageState } from "../page";
import { same } from "../same";

/** What every collection has. */
export type RowCollection = Omit<ListNode, "entries">;

export const AT_FIRST: WantedRows = { search: "", limits: {}, all: false, hideDone: false, day: null, span: null };

export function useCollection<N extends RowCollection>(first: N) {
  const { target, path, onPaper } = usePage();
  const [kept, setWanted] = usePageState(`wanted ${first.id}`, AT_FIRST);
  const wanted = onPaper ? { ...kept, all: true } : kept;
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    ...ask("collection", { ...target, path, id: first.id, wanted: asked }),
    enabled: !same(asked, AT_FIRST),
    gcTime: 5000,
  });
  // One request at a time: typing skips whatever was passed meanwhile.
  useEffect(() => {
    if (!same(wanted, asked) && !query.isFetching) setAsked(wanted);
  });
  // What was last seen stays until its successor is there.
  const newest = same(asked, AT_FIRST) ? first : (query.data as N | undefined);
  const [seen, setSeen] = useState({ node: first, of: AT_FIRST });
  if (newest && newest !== seen.node) setSeen({ node: newest, of: asked });

  return {
    first,
    node: seen.node,
    /** The search that `node` answers. */
    searched: seen.of.search,
    wanted,
    want: (change: Partial<WantedRows>) => setWanted({ ...wanted, ...change }),
    waiting: !same(wanted, asked) || query.isLoading,
    failure: query.error,
    retry: query.refetch,
  };
}

export type Collected = ReturnType<typeof useCollection<RowCollection>>;
