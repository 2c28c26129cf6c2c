// The button that indexes. It cannot be pressed until it has said how much.

import { useQueries } from "@tanstack/react-query";
import type { CodeClone } from "../../api/bindings";
import { command } from "../../api/command";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";
import { countsInWords } from "./words";

type Props = { clones: CodeClone[]; of: string; look?: "primary"; done?: () => void };

/** `of` sets it apart from the others, for a screen reader. */
export function Accept({ clones, of, look, done }: Props) {
  const counts = useQueries({
    queries: clones.map(({ id, categories, indexed, indexing }) => ({
      // Pruning an entry changes both what is indexed and what would be.
      queryKey: ["clone_count", id, categories, indexing || indexed],
      queryFn: () => command("clone_count", { clone: id, categories }),
    })),
  });
  const accept = useCommand("clones_accept", {
    says: (_, { clones }) => `Accepted ${counted(clones.length, "clone")}`,
    done,
  });
  const failure = counts.find((count) => count.error)?.error;
  if (failure)
    return (
      <span title={failure.message}>
        <Status is="fail">Could not count its files</Status>
      </span>
    );
  const known = counts.flatMap((count) => count.data ?? []);
  const counting = known.length < clones.length;
  const words = counting ? "Counting…" : `Accept ${countsInWords(known)}`;
  return (
    <Button
      look={look}
      aria-label={`${words} of ${of}`}
      title="Agents will be able to search these"
      disabled={counting}
      busy={accept.isPending}
      onClick={() => accept.mutate({ clones: clones.map(({ id }) => id), wait: false })}
    >
      {words}
    </Button>
  );
}
