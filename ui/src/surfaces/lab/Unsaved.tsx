// Typing that could not be saved, and the ways to settle it.

import type { ExperimentDetail, Failure } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Notice } from "../../kit/Status";
import { useStore } from "../../kit/store";
import { forget, onDisk, overwrite, type Typed, typing } from "./typing";
import { SOURCE } from "./words";

export function Unsaved({ detail }: { detail: ExperimentDetail }) {
  return useStore(typing).map(
    (typed) =>
      typed.experiment === detail.summary.id &&
      typed.failure && <Settle key={typed.variant} detail={detail} typed={typed} failure={typed.failure} />,
  );
}

function Settle({ detail, typed, failure }: { detail: ExperimentDetail; typed: Typed; failure: Failure }) {
  const { experiment, variant, text } = typed;
  const name = variant ?? SOURCE;
  const held = onDisk(detail, variant);
  const isBehind = failure.code === "conflict";
  const add = useCommand("variant_add", { says: (made) => `Yours is now ${made.name}`, done: () => forget(typed) });
  const actions = (
    <div className="line wrap">
      {variant !== null && (isBehind || !held) ? (
        <Button
          busy={add.isPending}
          onClick={() => add.mutate({ experiment, name: null, from: held ? variant : null, text })}
        >
          Keep mine as a new variant
        </Button>
      ) : (
        <Button onClick={() => copy(text)}>Copy mine</Button>
      )}
      {held && (
        <Button onClick={() => overwrite(typed, isBehind ? held.version : typed.version)}>
          {isBehind ? "Overwrite the file" : "Try again"}
        </Button>
      )}
      <Button look="danger" onClick={() => forget(typed)}>
        Discard mine
      </Button>
    </div>
  );
  return (
    <Notice is="warn" word="Not saved" actions={actions}>
      {held && isBehind ? `${name} was changed elsewhere while you were typing.` : `${name}: ${failure.message}`}
    </Notice>
  );
}
