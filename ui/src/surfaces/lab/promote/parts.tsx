// What committing a variant and adopting one both show.

import type { RepoPatch } from "../../../api/bindings";
import { Notice } from "../../../kit/Status";
import { Hunks } from "../../review/Diff";

export type Chosen = { experiment: number; variant: string; onClose: () => void };

export function Patch({ patch: { file, hunks, note }, title }: { patch: RepoPatch; title?: string }) {
  return (
    <div className="card promote-patch">
      <header className="line">
        <span className={title ? "grow" : "grow mono"}>{title ?? file.path}</span>
        {file.kind === "added" && <span className="badge">New file</span>}
        <span className="faint digits">
          +{file.added} −{file.removed}
        </span>
      </header>
      <Hunks hunks={hunks} />
      {note && <p className="faint">{note}</p>}
    </div>
  );
}

type WarningProps = { text: string; label: string; confirmed: boolean; onChange: (confirmed: boolean) => void };

export function Warning({ text, label, confirmed, onChange }: WarningProps) {
  return (
    <Notice is="warn">
      {text}
      <label className="line promote-yes">
        <input type="checkbox" checked={confirmed} onChange={(event) => onChange(event.target.checked)} />
        {label}
      </label>
    </Notice>
  );
}
