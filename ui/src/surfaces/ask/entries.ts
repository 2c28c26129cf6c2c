// A conversation's entries and the answer being written. Each change fetches only what is new.

import { useMutation, useQuery } from "@tanstack/react-query";
import type { AnswerPart, ConversationId, ThreadEntry } from "../../api/bindings";
import { command } from "../../api/command";
import { cache } from "../../api/hooks";

const PAGE = 40;

/** The last entries, with no gaps. */
type Entries = ThreadEntry[];

const page = (conversation: ConversationId, from: { before?: number; after?: number }) =>
  command("conversation_thread", { conversation, before: null, after: null, limit: PAGE, ...from });

/** Only a running tool's entry can still change. */
function lastSettled(entries: Entries): number | undefined {
  const running = entries.find((entry) => entry.kind === "tool" && entry.status === "running");
  return running ? running.number - 1 : entries.at(-1)?.number;
}

export function useThread(conversation: ConversationId) {
  const queryKey = ["conversation_thread", { conversation }];
  const known = () => cache.getQueryData<Entries>(queryKey) ?? [];
  const entries = useQuery({
    queryKey,
    queryFn: async () => {
      const after = lastSettled(known());
      const fresh = await page(conversation, { after });
      if (after === undefined) return fresh.entries;
      // So much has been said that the end is all that is wanted.
      if (fresh.later) return (await page(conversation, {})).entries;
      return [...known().filter(({ number }) => number <= after), ...fresh.entries];
    },
  });
  const earlier = useMutation({
    mutationFn: async (before: number) => {
      const { entries } = await page(conversation, { before });
      if (known()[0]?.number === before) cache.setQueryData(queryKey, [...entries, ...known()]);
    },
  });
  return { entries, earlier };
}

/** The latest answer stays once it is whole, so that it can be shown until its entry has come. */
export function useWriting(conversation: ConversationId): AnswerPart | null {
  const queryKey = ["conversation_answer", { conversation }];
  const queryFn = async () => {
    const had = cache.getQueryData<AnswerPart | null>(queryKey) ?? null;
    const part = await command("conversation_answer", { conversation, have: had?.mark ?? null });
    return part?.follows && had ? { ...part, text: had.text + part.text } : (part ?? had);
  };
  return useQuery({ queryKey, queryFn }).data ?? null;
}
