// Turns the host's change events into fresh answers. Nothing polls.

import { listen } from "@tauri-apps/api/event";
import { daysAgo } from "../kit/time";
import type { Change } from "./bindings";
import { cache } from "./hooks";
import { type Stale, staleAfter } from "./stale";

export type JobProgress = Extract<Change, { kind: "progress" }>;

/** Who is waiting to hear of each job. */
export const jobs = new Map<string, (progress: JobProgress) => void>();

/** An answer on its way may be older than the change. Cancelling it could starve a slow page, so it finishes first. */
async function askAgain(queryKey: Stale) {
  const fetch = () => cache.invalidateQueries({ queryKey }, { cancelRefetch: false });
  if (cache.isFetching({ queryKey })) await fetch();
  await fetch();
}

/** Settles once the screen has what the change brought. */
export async function catchUp(change: Change) {
  await Promise.all(staleAfter(change).map(askAgain));
}

/** A timer stops while the machine sleeps, so waiting for midnight in one go could miss it by hours. */
const LONGEST_WAIT_MS = 60_000;

/** No event tells of a new day. This looks only at the clock, and asks the host nothing until the day has turned. */
function followDays() {
  let seen = Date.now();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const look = () => {
    const now = Date.now();
    if (daysAgo(seen, now) !== 0) for (const kind of ["apps", "inbox", "costs"] as const) void catchUp({ kind });
    seen = now;
    clearTimeout(timer);
    timer = setTimeout(look, Math.min(new Date(now).setHours(24, 0, 1) - now, LONGEST_WAIT_MS));
  };
  look();
  // A hidden window's timers are held back.
  document.addEventListener("visibilitychange", look);
}

export function followChanges() {
  followDays();
  void listen<Change>("change", ({ payload }) =>
    payload.kind === "progress" ? jobs.get(payload.job)?.(payload) : catchUp(payload),
  );
  // No event tells of a config file or a workspace edited by hand, or an Ollama started meanwhile.
  window.addEventListener("focus", () => {
    void catchUp({ kind: "config" });
    void catchUp({ kind: "apps" });
    void catchUp({ kind: "copies" });
    void catchUp({ kind: "experiments" });
    void askAgain(["route_offers"]);
    void askAgain(["connection_offers"]);
  });
}
