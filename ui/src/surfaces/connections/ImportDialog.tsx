// Choosing among the servers that Claude and Cursor know. The window names each by its id alone.

import { Cable } from "lucide-react";
import { useState } from "react";
import type { Classification, ConnectionOffer, ConnectionOffers } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Notice } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { lineOf, WhatItGives } from "./parts";
import { testIfNew } from "./testing";

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const usual = useAnswer("connection_offers", {});
  const [inFile, setInFile] = useState<ConnectionOffers>();
  const [picked, setPicked] = useState<string[]>([]);
  const [classification, setClassification] = useState<Classification>("internal");
  const choose = useCommand("connection_offers_in", { done: (found) => found && setInFile(found) });
  const take = useCommand("connections_import", {
    done: ({ added, failures }) => {
      added.forEach(testIfNew);
      if (added.length > 0) toast("ok", `Imported ${counted(added.length, "connection")}`);
      if (failures.length === 0) onClose();
    },
  });
  const open = ((inFile ?? usual.data)?.offers ?? []).filter(canImport).map(({ id }) => id);
  const offers = open.filter((id) => picked.includes(id));
  const toggle = (id: string) => setPicked(picked.includes(id) ? picked.filter((one) => one !== id) : [...picked, id]);
  const list = ({ offers, problems }: ConnectionOffers) => (
    <>
      {problems.map((problem) => (
        <Notice key={problem} is="warn">
          {problem}
        </Notice>
      ))}
      {offers.length === 0 ? (
        <Empty
          icon={Cable}
          title={inFile ? "That file lists no servers." : "Claude and Cursor list no servers here."}
        />
      ) : (
        <div className="card rows connection-offers">
          {offers.map((offer) => (
            <Offer
              key={offer.id}
              offer={offer}
              isPicked={picked.includes(offer.id)}
              onToggle={() => toggle(offer.id)}
            />
          ))}
        </div>
      )}
    </>
  );
  return (
    <Dialog title="Import from Claude or Cursor" onClose={onClose}>
      <div className="stack connection-form">
        <div className="line">
          <p className="grow soft">Each is started once, to test it. Its values go to the keychain.</p>
          {open.length > 1 && (
            <Button look="quiet" onClick={() => setPicked(offers.length < open.length ? open : [])}>
              Select {offers.length < open.length ? "all" : "none"}
            </Button>
          )}
        </div>
        {inFile ? list(inFile) : <Answered query={usual}>{list}</Answered>}
        {open.length > 0 && <WhatItGives value={classification} onChange={setClassification} />}
        {take.data?.failures.map(({ message }) => (
          <Notice key={message} is="fail">
            {message}
          </Notice>
        ))}
        <div className="dialog-buttons">
          <Button busy={choose.isPending} onClick={() => choose.mutate({})}>
            Choose a file…
          </Button>
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button
            look="primary"
            disabled={offers.length === 0}
            busy={take.isPending}
            onClick={() => take.mutate({ offers, classification })}
          >
            Import and test
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

const canImport = ({ isAdded, problem }: ConnectionOffer) => !isAdded && problem === null;

function Offer({ offer, isPicked, onToggle }: { offer: ConnectionOffer; isPicked: boolean; onToggle: () => void }) {
  const { name, source, target, values, isAdded, problem } = offer;
  return (
    <label>
      <input type="checkbox" checked={isPicked || isAdded} disabled={!canImport(offer)} onChange={onToggle} />
      <div className="grow">
        <p>
          <strong>{name}</strong> <span className="faint">{isAdded ? `${source} · Added already` : source}</span>
        </p>
        {target && <p className="mono soft">{lineOf(target)}</p>}
        {target?.kind === "program" && target.folder && <p className="faint">In {target.folder}</p>}
        {values.length > 0 && <p className="faint">With {values.join(", ")}</p>}
        {problem && <p className="faint">{problem}</p>}
      </div>
    </label>
  );
}
