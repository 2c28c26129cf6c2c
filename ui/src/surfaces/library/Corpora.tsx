// Every corpus, and the way to its files.

import { ArrowLeft, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Corpus } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm, Dialog } from "../../kit/Dialog";
import { figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { CorpusDialog } from "./CorpusDialog";
import { Entries } from "./Entries";
import { filesOf, ICONS, KINDS } from "./words";

type Doing = { to: "list" | "edit" | "remove"; corpus: Corpus };

export function Corpora({ corpora, onClose }: { corpora: Corpus[]; onClose: () => void }) {
  const [doing, setDoing] = useState<Doing>();
  const back = () => setDoing(undefined);
  const index = useCommand("library_index", { says: "Looking for changes" });
  const rebuild = useCommand("library_rebuild", { says: "Reading every file again" });
  const remove = useCommand("corpus_remove", { says: "Removed from the library" });
  const listed = doing?.to === "list" ? doing.corpus : undefined;
  return (
    <Dialog title={listed ? `Files of ${listed.name}` : "Corpora"} onClose={listed ? back : onClose}>
      <div className="stack corpora">
        {listed ? (
          <Entries corpus={listed.id} />
        ) : (
          <ul className="library-rows">
            {corpora.map((corpus) => (
              <Row key={corpus.id} corpus={corpus} onDo={(to) => setDoing({ to, corpus })} />
            ))}
          </ul>
        )}
        <div className="line">
          {listed ? (
            <Button icon={ArrowLeft} onClick={back}>
              All corpora
            </Button>
          ) : (
            <>
              <Button onClick={() => index.mutate({ corpora: [] })}>Look for changes</Button>
              <Button look="quiet" busy={rebuild.isPending} onClick={() => rebuild.mutate({})}>
                Rebuild the index
              </Button>
            </>
          )}
          <span className="grow" />
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
      {doing?.to === "edit" && <CorpusDialog corpus={doing.corpus} onClose={back} />}
      {doing?.to === "remove" && (
        <Confirm
          title={`Remove ${doing.corpus.name}?`}
          verb="Remove"
          danger
          onClose={back}
          onConfirm={() => remove.mutate({ corpus: doing.corpus.id })}
        >
          Nobody can search it any more, and what you pruned is forgotten. Its files are not touched.
        </Confirm>
      )}
    </Dialog>
  );
}

function Row({ corpus, onDo }: { corpus: Corpus; onDo: (to: Doing["to"]) => void }) {
  const { name, kind, classification, folder, origin, indexing, lastPass, skipped } = corpus;
  const Icon = ICONS[kind];
  return (
    <li className="line">
      <Icon />
      <div className="grow">
        <p className="clip">{name}</p>
        <p className="faint clip" title={folder}>
          {KINDS[kind]} · {CLASSIFICATIONS[classification].label} · {origin === "own" ? "Kept by Whittle" : folder}
        </p>
      </div>
      {indexing ? (
        <Status is="running">Indexing</Status>
      ) : lastPass?.problem ? (
        <span title={lastPass.problem}>
          <Status is="warn">Out of date</Status>
        </span>
      ) : (
        skipped > 0 && <Status is="warn">{figure(skipped)} skipped</Status>
      )}
      <Button look="quiet" className="digits" aria-label={`Files of ${name}`} onClick={() => onDo("list")}>
        {counted(filesOf(corpus), "file")}
      </Button>
      <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => onDo("edit")} />
      <IconButton label={`Remove ${name}`} icon={Trash2} disabled={origin === "own"} onClick={() => onDo("remove")} />
    </li>
  );
}
