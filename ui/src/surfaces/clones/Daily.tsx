// The automation that checks every clone. It is off until the person asks, as it uses their logins.

import { useAnswer, useCommand } from "../../api/hooks";
import { address } from "../../shell/place";

export function Daily() {
  const all = useAnswer("automations", {}).data;
  const start = useCommand("automation_set", { says: "Clones are checked every day" });
  const set = all?.find(({ work }) => work.kind === "clones");
  if (!all) return null;
  return set ? (
    <a className="link" href={address({ at: "automations", schedule: set.id ?? undefined })}>
      {set.state === "on" ? `Checked ${set.words.toLowerCase()}` : "The regular check is off"}
    </a>
  ) : (
    <button
      type="button"
      className="link"
      onClick={() => start.mutate({ work: { kind: "clones" }, input: null, cadence: "daily 08:00" })}
    >
      Check them every day
    </button>
  );
}
