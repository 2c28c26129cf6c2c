// The kept conversations, and when each was last added to.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { AskConversation } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { calendarDay, clockTime, dayAndMonth } from "../../kit/locale";
import { daysAgo, isThisYear } from "../../kit/time";
import { useScope } from "../../shell/scope";

export function useConversations(search: string, limit: number) {
  const query = ask("conversations", { search: search.trim() || null, project: useScope(), limit });
  return useQuery({ ...query, placeholderData: keepPreviousData });
}

export const isWorking = (conversation?: AskConversation) => !!conversation && conversation.state !== "idle";

/** Nothing, if it is Ask's own. */
export const whose = ({ owner, speaker, task }: AskConversation) => (task ? `Task · ${speaker}` : owner && speaker);

export function lastSaid({ updatedAt }: AskConversation): string {
  return (daysAgo(updatedAt) === 0 ? clockTime : isThisYear(updatedAt) ? dayAndMonth : calendarDay)(updatedAt);
}
