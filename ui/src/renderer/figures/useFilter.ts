// From what is typed in a filter to the address. The host reads the typing; the controls keep it as it was typed.

import { useEffect, useRef, useState } from "react";
import type { Failure, Typed } from "../../api/bindings";
import { command } from "../../api/command";
import { go, goInstead, here, pageOf } from "../../shell/navigation";
import { usePage } from "../page";

/** Null puts a parameter back to its default. */
export type Changes = Record<string, Typed | null>;

const PAUSE = 250;

export function useFilter() {
  const { target, path } = usePage();
  const [edits, setEdits] = useState<Changes>({});
  const [failure, setFailure] = useState<Failure | null>(null);
  const own = useRef({
    /** Addresses that it has gone to, whose pages have yet to come. */
    awaited: [] as string[],
    /** The control whose typing made the present step of history. */
    typing: undefined as string | undefined,
    timeout: 0,
    turn: 0,
  }).current;

  // Back, Forward or a link has set other values, which the controls should then show.
  useEffect(() => {
    const at = own.awaited.lastIndexOf(path);
    own.awaited = at < 0 ? [] : own.awaited.slice(at + 1);
    if (at >= 0) return;
    own.typing = undefined;
    setEdits({});
    setFailure(null);
  }, [path, own]);

  const send = async (typed: Changes, typing: string | undefined) => {
    const [turn, from] = [own.turn, here.get()];
    if (!("path" in from) || from.app !== target.app || from.path.split("?")[0] !== path.split("?")[0]) return;
    try {
      const to = await command("filtered", { ...target, path: from.path, typed });
      if (turn !== own.turn || here.get() !== from) return;
      setFailure(null);
      if (to === from.path) return;
      own.awaited.push(to);
      (typing && typing === own.typing ? goInstead : go)(pageOf(target, to));
      own.typing = typing;
    } catch (failure) {
      if (turn === own.turn) setFailure(failure as Failure);
    }
  };

  /** `typing` names the control, where more keys are likely to follow. */
  const change = (changes: Changes, typing?: string) => {
    const all = { ...edits, ...changes };
    setEdits(all);
    own.turn += 1;
    clearTimeout(own.timeout);
    own.timeout = window.setTimeout(() => send(all, typing), typing ? PAUSE : 0);
  };
  return { edits, failure, change };
}
