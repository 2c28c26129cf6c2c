// An entry of the library, and the attachments that were opened from it.

import "./reader.css";
import { ArrowLeft, Download, Paperclip } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { DocumentSpot, EntryId, Followed } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { Pages } from "./Pages";
import { Picture } from "./Picture";

type Props = {
  entry: EntryId;
  /** What to mark. */
  query?: string;
  /** Where to open code. */
  line?: number | null;
  /** A link led to another entry. */
  onOpen: (entry: EntryId) => void;
};

type Attachment = Exclude<Followed, { to: "entry" }> & { trail: number[] };

export function Reader(props: Props) {
  // The caller's address names only an entry, so the heading that a link asked for waits here.
  const [linked, setLinked] = useState<{ entry: EntryId; anchor: string | null; count: number }>();
  const [seen, see] = useState(props.entry);
  if (seen !== props.entry) {
    see(props.entry);
    if (linked?.entry !== props.entry) setLinked(undefined);
  }
  const own = linked?.entry === props.entry ? linked : undefined;
  const anchor = own?.anchor ?? (props.line ? `L${props.line}` : null);
  const lead = (entry: EntryId, anchor: string | null) => {
    setLinked({ entry, anchor, count: (linked?.count ?? 0) + 1 });
    props.onOpen(entry);
  };
  return <Entry key={`${props.entry} ${anchor} ${own?.count}`} {...props} start={spotOf(anchor)} lead={lead} />;
}

const spotOf = (anchor: string | null): DocumentSpot => (anchor ? { anchor } : "start");

type EntryProps = Props & { start: DocumentSpot; lead: (entry: EntryId, anchor: string | null) => void };

function Entry({ entry, query = "", start, lead }: EntryProps) {
  const [opened, setOpened] = useState<Attachment[]>([]);
  const follow = useCommand("library_follow", {
    done: (end, { trail }) =>
      end.to === "entry" ? lead(end.entry, end.anchor) : setOpened([...opened, { ...end, trail }]),
  });
  const save = useCommand("library_save", { done: (path) => path && toast("ok", `Saved as ${path}`) });
  const onFollow = (trail: number[]) => follow.mutate({ entry, trail });
  const whole = useRef<HTMLElement>(null);
  const back = () => {
    flushSync(() => setOpened(opened.slice(0, -1)));
    whole.current?.querySelector<HTMLElement>(":scope > :last-child .reader-scroll")?.focus();
  };

  // What lies beneath an attachment stays drawn, so that going back finds the same place.
  return (
    <section ref={whole} className="reader" aria-label="Reader">
      <div className="reader-layer" inert={opened.length > 0}>
        <Pages entry={entry} trail={[]} query={query} start={start} onFollow={onFollow} />
      </div>
      {opened.map(({ trail, ...file }, depth) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: Escape is only a quicker way to press Back.
        <div
          key={trail.join()}
          className="reader-layer"
          inert={depth < opened.length - 1}
          onKeyDown={(event) => {
            if (event.key !== "Escape" || event.defaultPrevented) return;
            event.stopPropagation();
            back();
          }}
        >
          <header className="reader-bar">
            <IconButton label="Back from the attachment" icon={ArrowLeft} onClick={back} autoFocus />
            <span className="grow clip">{file.name}</span>
            <Button look="quiet" icon={Download} onClick={() => save.mutate({ entry, trail })}>
              Save a copy
            </Button>
          </header>
          {file.to === "document" ? (
            <Pages entry={entry} trail={trail} query={query} start={spotOf(file.anchor)} onFollow={onFollow} />
          ) : file.to === "other" ? (
            <Empty
              icon={Paperclip}
              title="The reader cannot show this kind of file. Save a copy to open it elsewhere."
            />
          ) : (
            <div className="reader-whole">
              <Picture entry={entry} trail={trail} alt={file.name} isAlone />
            </div>
          )}
        </div>
      ))}
    </section>
  );
}
