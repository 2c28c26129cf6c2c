// One clone: why it is what it is, what of it is searchable, and its entries.

import type { CodeClone, EntryCategory } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS, counted } from "../../kit/words";
import { Entries } from "../library/Entries";
import { CATEGORIES } from "../library/words";
import { Accept } from "./Accept";
import { KINDS } from "./words";

export function CloneDialog({ clone, onClose }: { clone: CodeClone; onClose: () => void }) {
  const { id, name, suggestion, categories, classification, corpus, stage } = clone;
  const choose = useCommand("clone_choose");
  const confirm = useCommand("clones_confirm");
  const withdraw = useCommand("clones_withdraw", { says: `${name} is no longer searchable` });
  const toggle = (category: EntryCategory) => {
    const next = categories.includes(category) ? categories.filter((it) => it !== category) : [...categories, category];
    choose.mutate({ clone: id, categories: next, classification: null });
  };
  return (
    <Dialog title={name} onClose={onClose}>
      <div className="stack clone-dialog">
        <dl className="setup">
          <dt>Folder</dt>
          <dd className="mono">{clone.path}</dd>
          {suggestion && (
            <>
              <dt>Suggested</dt>
              <dd>
                {KINDS[suggestion.kind]}. <span className="soft">{suggestion.reasons.join(" ")}</span>
                {suggestion.packages.length > 0 && (
                  <details>
                    <summary className="link">Show {counted(suggestion.packages.length, "package")}</summary>
                    <ul className="clone-packages">
                      {suggestion.packages.map((one) => (
                        <li key={one.folder} className="line">
                          {one.name}
                          <span className="grow clip mono faint">{one.folder}</span>
                          <span className="faint">{KINDS[one.kind]}</span>
                        </li>
                      ))}
                    </ul>
                  </details>
                )}
              </dd>
            </>
          )}
          <dt>Categories</dt>
          <dd className="line wrap clone-categories">
            {(Object.keys(CATEGORIES) as EntryCategory[]).map((category) => (
              <label key={category} className="line">
                <input type="checkbox" checked={categories.includes(category)} onChange={() => toggle(category)} />
                {CATEGORIES[category]}
              </label>
            ))}
          </dd>
          <dt>Classification</dt>
          <dd className="line">
            {corpus === null ? (
              <Select
                aria-label="Classification"
                value={classification}
                choices={CLASSIFICATION_CHOICES}
                onChange={(classification) => choose.mutate({ clone: id, categories: null, classification })}
              />
            ) : (
              CLASSIFICATIONS[classification].label
            )}
            <span className="grow faint">{CLASSIFICATIONS[classification].meaning}</span>
          </dd>
        </dl>
        {corpus !== null && <Entries corpus={corpus} />}
        <div className="dialog-buttons">
          {corpus !== null && (
            <Button look="danger" onClick={() => withdraw.mutate({ clones: [id] })}>
              Remove from the index
            </Button>
          )}
          <span className="grow" />
          <Button onClick={onClose}>Close</Button>
          {stage === "suggested" && (
            <Button look="primary" onClick={() => confirm.mutate({ clones: [id], kind: clone.kind })}>
              Confirm as a {clone.kind}
            </Button>
          )}
          {stage === "confirmed" && <Accept clones={[clone]} of="this clone" look="primary" />}
        </div>
      </div>
    </Dialog>
  );
}
