// A clone's row in Ingest.

import type { CodeClone } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Status } from "../../kit/Status";
import { CLASSIFICATIONS } from "../../kit/words";
import { Accept } from "./Accept";
import { countsInWords, KIND_CHOICES, KINDS } from "./words";

type Props = { clone: CodeClone; ticked: boolean; onTick: () => void; onOpen: () => void };

export function IngestRow({ clone, ticked, onTick, onOpen }: Props) {
  const { id, name, kind, stage, suggestion, indexed } = clone;
  const confirm = useCommand("clones_confirm", { says: (_, args) => `${name} is a ${args.kind ?? kind}` });
  return (
    <tr aria-selected={ticked}>
      <td>
        <input type="checkbox" aria-label={`Select ${name}`} checked={ticked} onChange={onTick} />
      </td>
      <th scope="row">
        <div className="line">
          <button type="button" className="clone-name clip" onClick={onOpen}>
            {name}
          </button>
          {stage !== "suggested" && <span className="faint">{CLASSIFICATIONS[clone.classification].label}</span>}
          {(clone.freshness === "missing" || clone.freshness === "broken") && (
            <Status is="fail">{clone.standing}</Status>
          )}
        </div>
        <p className="faint">
          {suggestion && suggestion.kind !== kind && `Suggested: ${KINDS[suggestion.kind]}. `}
          {suggestion?.reasons.join(" ")}
        </p>
      </th>
      <td>
        {stage !== "reading" && (
          <Select
            aria-label={`Kind of ${name}`}
            value={kind}
            choices={KIND_CHOICES}
            onChange={(kind) => confirm.mutate({ clones: [id], kind })}
          />
        )}
      </td>
      <td>
        {stage === "reading" && <Status is="running">Reading</Status>}
        {stage === "suggested" && (
          <Button aria-label={`Confirm ${name} as a ${kind}`} onClick={() => confirm.mutate({ clones: [id], kind })}>
            Confirm
          </Button>
        )}
        {stage === "confirmed" && <Accept clones={[clone]} of={name} />}
        {stage === "accepted" &&
          (clone.indexing ? <Status is="running">Indexing</Status> : <Status is="ok">Accepted</Status>)}
        {indexed && !clone.indexing && (
          <p className="faint">
            {stage !== "accepted" && "Now "}
            {countsInWords([indexed])} ·{" "}
            <button type="button" className="link" aria-label={`Edit the entries of ${name}`} onClick={onOpen}>
              Edit
            </button>
          </p>
        )}
      </td>
    </tr>
  );
}
