// Commands as hooks. An answer is cached under its command and arguments until the host says that it went stale.

import { QueryClient, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "../kit/toast";
import type { Failure } from "./bindings";
import { type Args, command, type Name, type Result } from "./command";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

// The host is there whether or not the network is.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 60_000 },
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

export function ask<N extends Name>(name: N, args: Args<N>) {
  return queryOptions({ queryKey: [name, args], queryFn: () => command(name, args) });
}

export function prefetch<N extends Name>(name: N, args: Args<N>) {
  return cache.prefetchQuery(ask(name, args));
}

export function useAnswer<N extends Name>(name: N, args: Args<N>) {
  return useQuery(ask(name, args));
}

type Reactions<N extends Name> = {
  /** Tells the person that it happened. */
  says?: string | ((result: Result<N>, args: Args<N>) => string);
  done?: (result: Result<N>, args: Args<N>) => unknown;
  /** The caller shows a failure beside its cause, so no toast does. */
  showsFailure?: boolean;
};

export function useCommand<N extends Name>(name: N, { says, done, showsFailure }: Reactions<N> = {}) {
  return useMutation({
    mutationFn: (args: Args<N>) => command(name, args),
    onSuccess: async (result, args) => {
      if (says) toast("ok", typeof says === "string" ? says : says(result, args));
      await done?.(result, args);
    },
    onError: (failure) => {
      if (!showsFailure) toast("fail", failure.message);
    },
  });
}
