// The recordings that the host keeps until their words are taken.

import { ask, cache, useCommand } from "../../api/hooks";

export const recordingsChanged = () => cache.invalidateQueries(ask("recordings", {}));

export const useDiscard = (says?: string) => useCommand("recording_discard", { says, done: recordingsChanged });

/** As in "1:05". */
export const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** Spoken words go after any that were typed. */
export const withSpoken = (typed: string, spoken: string) => typed + (/\S$/.test(typed) ? " " : "") + spoken;
