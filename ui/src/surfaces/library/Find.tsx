// Library → Find: a search, its results, and the entry being read.

import "./library.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BookOpen, FolderPlus, LibraryBig, Search, SearchX } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Corpus } from "../../api/bindings";
import { command } from "../../api/command";
import { ask, useAnswer } from "../../api/hooks";
import { Button, Keys } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";
import { searchOf, useAsked, useSettled } from "./asked";
import { Corpora } from "./Corpora";
import { CorpusDialog } from "./CorpusDialog";
import { Filters } from "./Filters";
import { Indexing } from "./Indexing";
import { OpenEntry } from "./OpenEntry";
import { hitId, RESULTS_ID, Results } from "./Results";
import { filesOf } from "./words";

const PAGE = 25;
const MOST = 500;
const TYPING_MS = 40;
/** So that running down the list opens no book on the way. */
const READING_MS = 70;

export function Find({ query }: { query?: string }) {
  const corpora = useAnswer("corpora", {});
  const [dialog, show] = useState<"add" | "corpora">();
  useFreshening();
  return (
    <>
      {corpora.data?.length ? (
        <Finder query={query} corpora={corpora.data} show={show} />
      ) : (
        <div className="screen">
          <Heading title="Find" about="Search your notes, patterns, research, books and code." />
          <Answered query={corpora}>
            {() => (
              <div className="card">
                <Empty icon={BookOpen} title="The library is empty.">
                  <p className="faint">
                    Add a folder of Markdown, text, HTML, PDF, EPUB or source files. They stay where they are.
                  </p>
                  <Button look="primary" icon={FolderPlus} onClick={() => show("add")}>
                    Add a folder
                  </Button>
                </Empty>
              </div>
            )}
          </Answered>
        </div>
      )}
      {dialog === "add" && <CorpusDialog onClose={() => show(undefined)} />}
      {dialog === "corpora" && <Corpora corpora={corpora.data ?? []} onClose={() => show(undefined)} />}
    </>
  );
}

/** No event tells of a file edited elsewhere, so the folders are looked at when the person comes back. */
function useFreshening() {
  useEffect(() => {
    // Whatever is wrong shows beside its corpus.
    const freshen = () => void command("library_freshen", {}).catch(() => {});
    freshen();
    window.addEventListener("focus", freshen);
    return () => window.removeEventListener("focus", freshen);
  }, []);
}

type FinderProps = { query?: string; corpora: Corpus[]; show: (dialog: "add" | "corpora") => void };

function Finder({ query, corpora, show }: FinderProps) {
  const { asked, change, follow } = useAsked(query);
  const text = useSettled(asked.text, TYPING_MS);
  const [more, setMore] = useState({ text, limit: PAGE });
  const limit = more.text === text ? more.limit : PAGE;
  const known = asked.corpora.filter((id) => corpora.some((corpus) => corpus.id === id));
  const search = searchOf({ ...asked, text, corpora: known }, limit);
  const found = useQuery({ ...ask("library_search", { search }), placeholderData: keepPreviousData });
  const hits = found.data?.hits ?? [];
  const selected = asked.entry ?? hits[0]?.id;
  const settled = useSettled(selected, READING_MS);
  const reading = asked.isOpen ? selected : settled;
  const hasMore = hits.length < Math.min(found.data?.total ?? 0, MOST);
  const showMore = () => setMore({ text, limit: hits.length + 2 * PAGE });
  const box = useRef<HTMLInputElement>(null);
  const focus = (part: string) => document.querySelector<HTMLElement>(`.find-entry ${part}`)?.focus();
  const open = (entry = selected) => {
    flushSync(() => change({ entry, isOpen: true }));
    // It is there only where the results, which may have the focus, are now hidden.
    focus(".find-back");
  };
  const back = () => {
    change({ entry: selected });
    box.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (step) {
      const next = hits[hits.findIndex(({ id }) => id === selected) + step];
      if (next) change({ entry: next.id });
      else if (step > 0 && hasMore) showMore();
    } else if (event.key === "Enter") {
      open();
      focus("[tabindex]");
    } else if (event.key === "Escape" && asked.text) change({ text: "" });
    else return;
    event.preventDefault();
  };
  const files = corpora.reduce((sum, corpus) => sum + filesOf(corpus), 0);

  return (
    <div className="find" data-open={(asked.isOpen && !!selected) || undefined}>
      <h1 className="unseen">Find</h1>
      <header className="find-bar">
        <div className="line">
          <label className="input find-box grow">
            <Search />
            <input
              ref={box}
              role="combobox"
              aria-label="Search the library"
              aria-expanded
              aria-controls={RESULTS_ID}
              aria-activedescendant={hits.some(({ id }) => id === selected) ? hitId(selected) : undefined}
              data-shortcut="/"
              // biome-ignore lint/a11y/noAutofocus: the screen is for typing in this box.
              autoFocus
              dir="auto"
              spellCheck={false}
              placeholder={`Search ${counted(files, "file")}`}
              value={asked.text}
              onChange={(event) => change({ text: event.target.value })}
              onKeyDown={onKeyDown}
            />
            <Keys shortcut="/" />
          </label>
          <Button icon={LibraryBig} onClick={() => show("corpora")}>
            Corpora
          </Button>
          <Button icon={FolderPlus} onClick={() => show("add")}>
            Add a folder
          </Button>
        </div>
        <Filters asked={{ ...asked, corpora: known }} corpora={corpora} change={change} />
        <Indexing corpora={corpora} />
      </header>
      <div className="find-results" aria-busy={found.isFetching || text !== asked.text}>
        <Answered query={found}>
          {({ total, partial, searched }) =>
            total > 0 ? (
              <>
                <p className="find-count faint" role="status">
                  {searched.trim() ? counted(total, "result") : "Recently changed"}
                </p>
                <Results hits={hits} selected={selected} onSelect={open} onKeyDown={onKeyDown} />
                {hasMore && (
                  <Button look="quiet" className="show-more" onClick={showMore}>
                    Show more results
                  </Button>
                )}
              </>
            ) : (
              <Empty icon={SearchX} title={partial ? "Nothing yet. Files are still being read." : "Nothing was found."}>
                <p className="faint">
                  {searched.trim()
                    ? 'Try fewer words, "a phrase", prefix* or -unwanted.'
                    : "No file here can be searched."}
                </p>
                {(asked.kind || known.length > 0 || asked.category || asked.tier) && (
                  <Button
                    onClick={() => change({ kind: undefined, corpora: [], category: undefined, tier: undefined })}
                  >
                    Search everywhere
                  </Button>
                )}
              </Empty>
            )
          }
        </Answered>
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: Escape is only a quicker way back to the search. */}
      <div
        className="find-entry"
        data-library-entry={reading}
        onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && back()}
      >
        {reading && (
          <OpenEntry
            id={reading}
            hit={hits.find(({ id }) => id === reading)}
            query={found.data?.searched ?? ""}
            onOpen={(entry) => follow(reading, entry)}
            onBack={back}
          />
        )}
      </div>
    </div>
  );
}
