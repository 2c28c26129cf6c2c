// What can be done about a clone that is not as its upstream is.

import { useState } from "react";
import type { CloneId, CodeClone } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { ResetDialog } from "./ResetDialog";

/** For its row in Needs you. */
export function CloneActions({ clone: id }: { clone: CloneId }) {
  const clone = useAnswer("clones", {}).data?.find((one) => one.id === id);
  const ignore = useCommand("clone_ignore", { says: "Ignored until it falls further behind" });
  if (!clone) return null;
  return (
    <>
      <Button look="quiet" aria-label={`Ignore ${clone.name}`} onClick={() => ignore.mutate({ clone: id })}>
        Ignore
      </Button>
      <Remedies clone={clone} />
    </>
  );
}

export function Remedies({ clone }: { clone: CodeClone }) {
  const { id, name, freshness, work } = clone;
  const [resetting, setResetting] = useState(false);
  const update = useCommand("clones_update", {
    done: ([outcome]) => {
      if (outcome?.problem)
        toast("fail", `${name}: ${outcome.problem}`, { label: "Reset…", run: () => setResetting(true) });
      else if (outcome) toast("ok", `Updated ${name} by ${counted(outcome.commits, "commit")}`);
    },
  });
  return (
    <>
      {clone.resettable && (
        <Button
          look={freshness === "diverged" ? "plain" : "quiet"}
          aria-label={`Reset ${name}`}
          disabled={!!work}
          onClick={() => setResetting(true)}
        >
          Reset…
        </Button>
      )}
      {freshness === "behind" && (
        <Button
          aria-label={`Update ${name}`}
          busy={!!work || update.isPending}
          onClick={() => update.mutate({ clones: [id] })}
        >
          Update
        </Button>
      )}
      {resetting && <ResetDialog clone={clone} onClose={() => setResetting(false)} />}
    </>
  );
}
