// The entry being read, and what can be done with it.

import { ArrowLeft, Inbox, MessageSquare, Quote } from "lucide-react";
import type { EntryId, LibraryEntry, LibraryHit } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { copyWhenReady } from "../../kit/copy";
import { Answered } from "../../kit/states";
import { CLASSIFICATIONS } from "../../kit/words";
import { address } from "../../shell/place";
import { openAsk } from "../ask/opening";
import { openCapture } from "../inbox/capture";
import { OpenInLab } from "../lab/promote/opening";
import { Reader } from "../reader/Reader";
import { placeOfEntry } from "./asked";

type Props = { id: EntryId; hit?: LibraryHit; query: string; onOpen: (entry: EntryId) => void; onBack: () => void };

export function OpenEntry({ id, hit, query, onOpen, onBack }: Props) {
  return (
    <>
      <header>
        <IconButton className="icon find-back" label="Back to the results" icon={ArrowLeft} onClick={onBack} />
        {hit ? <About entry={hit} hit={hit} /> : <Linked id={id} />}
      </header>
      <div className="find-reader">
        <Reader entry={id} query={query} line={hit?.line} onOpen={onOpen} />
      </div>
    </>
  );
}

/** One that is not among the results. */
function Linked({ id }: { id: EntryId }) {
  const entry = useAnswer("library_entry", { entry: id });
  // The reader says so if it has gone.
  return !entry.error && <Answered query={entry}>{(found) => <About entry={found} />}</Answered>;
}

function About({ entry, hit }: { entry: LibraryEntry; hit?: LibraryHit }) {
  const { id, title, classification } = entry;
  const cite = useCommand("library_cite");
  const capture = () => {
    const selection = getSelection();
    const selected = selection?.anchorNode?.parentElement?.closest(".find-reader") && selection.toString().trim();
    const text = selected || hit?.snippet.map((part) => part.text).join("") || title;
    openCapture(text, { title, address: address(placeOfEntry(id)), classification });
  };
  return (
    <>
      <div className="grow">
        <div className="line">
          <h2 className="clip" dir="auto">
            {title}
          </h2>
          {entry.tier && <span className="badge clip">{entry.tier}</span>}
        </div>
        <p className="faint clip" title={entry.path}>
          {entry.corpusName} · {CLASSIFICATIONS[classification].label} · {entry.path}
        </p>
      </div>
      <div className="line">
        <Button
          look="quiet"
          icon={Inbox}
          aria-label="Capture from this entry"
          title="Capture the selected text, or else the snippet"
          // Pressing a button would clear the selection.
          onMouseDown={(event) => event.preventDefault()}
          onClick={capture}
        >
          Capture
        </Button>
        <Button
          look="quiet"
          icon={MessageSquare}
          aria-label="Ask about this entry"
          onClick={() => openAsk({ chips: [{ kind: "entry", entry: id }] })}
        >
          Ask
        </Button>
        <Button
          look="quiet"
          icon={Quote}
          title="Copy a citation, as Markdown"
          onClick={() => copyWhenReady(cite.mutateAsync({ entry: id, line: hit?.line }), "Citation copied")}
        >
          Cite
        </Button>
        {entry.kind === "patterns" && (
          <OpenInLab
            source={{ kind: "entry", entry: id }}
            look="quiet"
            aria-label="Open in the Lab"
            title="Open in the Lab"
          >
            Lab
          </OpenInLab>
        )}
      </div>
    </>
  );
}
