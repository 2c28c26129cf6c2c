// Moving or ticking a row. It shows at once, and goes back if the app refuses.

import { useRef, useState } from "react";
import type { RowEntry } from "../../api/bindings";
import { asFailure, command } from "../../api/command";
import { toastFailure } from "../faults";
import { usePage } from "../page";
import { useSubmit } from "../submit";

type Destination = RowEntry["row"]["values"][string];

export function useMoves<To extends Destination>(id: string) {
  const { target, path, perform } = usePage();
  const submit = useSubmit(target);
  const [moves, setMoves] = useState<{ key: string; to: To }[]>([]);
  // In turn, so that the last of two quick moves is the one that holds.
  const queue = useRef(Promise.resolve());

  const move = ({ key, row }: RowEntry, to: To, says?: string) => {
    const own = { key, to };
    setMoves((moves) => [...moves, own]);
    queue.current = queue.current.then(async () => {
      try {
        const action = await command("move_action", { ...target, path, id, row: row.values, to: to ?? null });
        if (action.fields.length > 0 || action.confirm) perform(action);
        else await submit.mutateAsync({ action, says });
      } catch (cause) {
        toastFailure(target.app, asFailure(cause));
      }
      // The cache hands over the new rows in a task of its own.
      setTimeout(() => setMoves((moves) => moves.filter((other) => other !== own)));
    });
  };
  /** Where each row that is on its way is going. */
  const going = new Map(moves.map(({ key, to }) => [key, to]));
  return { going, move };
}
