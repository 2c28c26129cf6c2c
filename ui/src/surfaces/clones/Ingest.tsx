// One table of the clones, from a suggested kind to the index.

import { useState } from "react";
import type { CloneId, CloneKind, CodeClone } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Heading } from "../../kit/layout";
import { hasWords } from "../../kit/search";
import { Answered } from "../../kit/states";
import { counted } from "../../kit/words";
import { Accept } from "./Accept";
import { CloneDialog } from "./CloneDialog";
import { AddFolder, Folders, NoClones } from "./Folders";
import { IngestRow } from "./IngestRow";
import { useClones } from "./useClones";
import { KIND_CHOICES } from "./words";
import "./clones.css";

export function Ingest() {
  const clones = useClones();
  return (
    <div className="screen wide">
      <Heading
        title="Ingest"
        about="Confirm what each clone is, then accept it. Only Accept lets agents search it."
        actions={!!clones.data?.length && <AddFolder />}
      />
      <Answered query={clones}>
        {(all) => (all.length > 0 ? <Table all={all} /> : <NoClones look="primary" />)}
      </Answered>
      <Folders />
    </div>
  );
}

function Table({ all }: { all: CodeClone[] }) {
  const [filter, setFilter] = useState("");
  const [ticked, setTicked] = useState<ReadonlySet<CloneId>>(new Set());
  const [open, setOpen] = useState<CloneId>();
  const shown = all.filter(({ name, kind, stage }) => hasWords(`${name} ${kind} ${stage}`, filter));
  const chosen = shown.filter(({ id }) => ticked.has(id));
  const opened = all.find(({ id }) => id === open);
  const tick = (id: CloneId) =>
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((it) => it !== id) : [...ticked, id]));
  return (
    <div className="stack">
      <div className="line wrap clone-bar">
        <input
          className="input"
          aria-label="Filter the clones"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <span className="grow faint">
          {chosen.length > 0
            ? `${chosen.length} selected`
            : `${all.filter(({ stage }) => stage === "accepted").length} of ${all.length} accepted`}
        </span>
        {chosen.length > 0 && <Bulk chosen={chosen} done={() => setTicked(new Set())} />}
      </div>
      <div className="card clone-scroller">
        <table className="ruled clone-table" aria-label="Clones">
          <thead>
            <tr>
              <th>
                <input
                  type="checkbox"
                  aria-label="Select all"
                  checked={shown.length > 0 && chosen.length === shown.length}
                  onChange={(event) => setTicked(new Set(event.target.checked ? shown.map(({ id }) => id) : []))}
                />
              </th>
              <th>Repository, and why</th>
              <th>Kind</th>
              <th>Searchable</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((clone) => (
              <IngestRow
                key={clone.id}
                clone={clone}
                ticked={ticked.has(clone.id)}
                onTick={() => tick(clone.id)}
                onOpen={() => setOpen(clone.id)}
              />
            ))}
          </tbody>
        </table>
        {shown.length === 0 && <p className="empty soft">No clone matches.</p>}
      </div>
      {opened && <CloneDialog clone={opened} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

function Bulk({ chosen, done }: { chosen: CodeClone[]; done: () => void }) {
  const confirm = useCommand("clones_confirm", {
    says: (_, { clones }) => `Confirmed ${counted(clones.length, "kind")}`,
  });
  const suggested = chosen.filter(({ stage }) => stage === "suggested").map(({ id }) => id);
  const confirmed = chosen.filter(({ stage }) => stage === "confirmed");
  return (
    <>
      <Select<CloneKind | "">
        aria-label="Kind of the selected"
        value=""
        choices={[{ value: "", label: "Set kind" }, ...KIND_CHOICES]}
        onChange={(kind) => kind && confirm.mutate({ clones: chosen.map(({ id }) => id), kind })}
      />
      {suggested.length > 0 && (
        <Button
          look="primary"
          busy={confirm.isPending}
          onClick={() => confirm.mutate({ clones: suggested, kind: null })}
        >
          Confirm {counted(suggested.length, "kind")}
        </Button>
      )}
      {confirmed.length > 0 && (
        <Accept
          clones={confirmed}
          of={`${confirmed.length} selected`}
          look={suggested.length > 0 ? undefined : "primary"}
          done={done}
        />
      )}
    </>
  );
}
