// What the address holds about an open experiment. The editor and the grid each keep their own keys in it.

import { store } from "../../kit/store";
import { goInstead } from "../../shell/navigation";

/** A null takes its key out. Back leaves the experiment, whatever was selected in it. */
export function revise(experiment: number, query: string | undefined, changes: Record<string, string | null>) {
  const keys = new URLSearchParams(query);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) keys.delete(key);
    else keys.set(key, value);
  }
  goInstead({ at: "experiment", experiment, query: `${keys}` || undefined });
}

export type SetUpPart = "models" | "inputs" | "checks" | "tools";

/** The part of Set up that is showing, while it is open. */
export const settingUp = store<SetUpPart | null>(null);
export const openSetUp = (part: SetUpPart = "models") => settingUp.set(part);
