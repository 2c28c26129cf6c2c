// Removed apps, which stay until the person deletes them.

import { RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Trashed } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Answered } from "../../kit/states";
import { fileSize } from "../../kit/words";
import { Entries } from "./Entries";

export function Trash() {
  return (
    <Section title="Trash">
      <Answered query={useAnswer("trash", {})}>
        {(trash) => (
          <Entries icon={Trash2} empty="The trash is empty. A removed app waits here until you delete it.">
            {trash.map((trashed) => (
              <TrashedApp key={trashed.number} trashed={trashed} />
            ))}
          </Entries>
        )}
      </Answered>
    </Section>
  );
}

function TrashedApp({ trashed: { number, name, icon, removedAt, bytes, workspace } }: { trashed: Trashed }) {
  const restore = useCommand("trash_restore", { says: `${name} is back` });
  const destroy = useCommand("trash_delete", { says: `${name} is deleted` });
  const [confirming, setConfirming] = useState(false);
  return (
    <li className="trashed">
      <AppTile icon={icon} />
      <div className="grow">
        <h3>{name}</h3>
        <p className="faint facts-line">
          <span>Removed {moment(removedAt)}</span>
          <span>{fileSize(bytes)}</span>
        </p>
      </div>
      <div className="line">
        <Button
          icon={RotateCcw}
          aria-label={`Restore ${name}`}
          busy={restore.isPending}
          onClick={() => restore.mutate({ number })}
        >
          Restore
        </Button>
        <IconButton
          label={`Delete ${name} for good`}
          icon={Trash2}
          busy={destroy.isPending}
          onClick={() => setConfirming(true)}
        />
      </div>
      {confirming && (
        <Confirm
          title={`Delete ${name} for good?`}
          verb="Delete for good"
          danger
          onConfirm={() => destroy.mutate({ number })}
          onClose={() => setConfirming(false)}
        >
          Its data, releases and snapshots are deleted. This cannot be undone.
          {workspace && ` Its workspace stays in ${workspace}.`}
        </Confirm>
      )}
    </li>
  );
}
