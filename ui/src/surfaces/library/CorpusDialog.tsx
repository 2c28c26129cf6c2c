// Adding a folder to the library, or changing a corpus.

import { type FormEvent, useState } from "react";
import type { Corpus, CorpusKind } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { ClassificationField, SelectField, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { choicesOf, KINDS } from "./words";

const TIERS = "A pattern's tier is the tier in its front matter, or else the name of its top folder.";

export function CorpusDialog({ corpus, onClose }: { corpus?: Corpus; onClose: () => void }) {
  const [name, setName] = useState(corpus?.name ?? "");
  const [kind, setKind] = useState<CorpusKind | "">(corpus?.kind ?? "");
  const [classification, setClassification] = useState(corpus?.classification ?? "internal");
  const add = useCommand("corpus_add", {
    showsFailure: true,
    done: (added) => {
      if (!added) return;
      toast("ok", `Added ${added.name}`);
      onClose();
    },
  });
  const edit = useCommand("corpus_edit", { says: "Saved", done: onClose, showsFailure: true });
  const failure = (corpus ? edit : add).error;
  const lowers = edit.error?.code === "unconfirmed" && edit.variables?.edit.classification === classification;
  const save = (event: FormEvent) => {
    event.preventDefault();
    const about = { kind: kind || undefined, classification };
    if (corpus) edit.mutate({ corpus: corpus.id, edit: { name, ...about }, confirmed: lowers });
    else add.mutate(about);
  };
  const disabled = corpus?.origin === "own";
  const kinds = [...(corpus ? [] : [{ value: "" as const, label: "Judge by its files" }]), ...choicesOf(KINDS)];
  return (
    <Dialog title={corpus ? `Edit ${corpus.name}` : "Add a folder to the library"} onClose={onClose}>
      <form className="stack" onSubmit={save}>
        {corpus ? (
          <TextField label="Name" value={name} onChange={setName} />
        ) : (
          <p className="soft">Its files are only read. Ignored files, secrets and links are left out.</p>
        )}
        <SelectField
          label="Kind"
          help={kind === "patterns" && TIERS}
          disabled={disabled}
          value={kind}
          choices={kinds}
          onChange={setKind}
        />
        <ClassificationField disabled={disabled} value={classification} onChange={setClassification} />
        {lowers ? (
          <Notice is="warn" word="Lowered">
            More routes could then see these files.
          </Notice>
        ) : (
          failure && (!corpus || failure.code !== "unconfirmed") && <Notice is="fail">{failure.message}</Notice>
        )}
        <DialogFoot onCancel={onClose} busy={add.isPending || edit.isPending}>
          {!corpus ? "Choose the folder…" : lowers ? "Lower and save" : "Save"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
