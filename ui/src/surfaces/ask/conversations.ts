// The kept conversations, and when each was last added to.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { AskConversation } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { useScope } from "../../shell/scope";

export function useConversations(search: string, limit: number) {
  const query = ask("conversations", { search: search.trim() || null, project: useScope(), limit });
  return useQuery({ ...query, placeholderData: keepPreviousData });
}

export const isWorking = (conversation?: AskConversation) => !!conversation && conversation.state !== "idle";

/** Nothing, if it is Ask's own. */
export const whose = ({ owner, speaker, task }: AskConversation) => (task ? `Task · ${speaker}` : owner && speaker);

export function lastSaid({ updatedAt }: AskConversation): string {
  const [at, now] = [new Date(updatedAt), new Date()];
  if (at.toDateString() === now.toDateString()) return at.toLocaleTimeString("en-GB", { timeStyle: "short" });
  const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return at.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}
