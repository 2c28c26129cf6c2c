// A file's headings, to search and to go to.

import { ListTree } from "lucide-react";
import { useState } from "react";
import type { DocumentHeading } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Floating, Option, SearchList } from "../../kit/Picker";
import { hasWords } from "../../kit/search";

const MOST_SHOWN = 300;

export function Contents({ headings, onPick }: { headings: DocumentHeading[]; onPick: (anchor: string) => void }) {
  const [button, setButton] = useState<HTMLElement>();
  const [search, setSearch] = useState("");
  const close = () => {
    setButton(undefined);
    setSearch("");
  };
  const top = Math.min(...headings.map(({ level }) => level));
  const found = headings.map((heading, at) => ({ ...heading, at })).filter(({ words }) => hasWords(words, search));
  // A long list starts with its chapters, and typing finds the rest.
  const depths = [6, 2, 1, 0].map((depth) => found.filter(({ level }) => level - top <= depth));
  const shown = depths.find(({ length }) => length > 0 && length <= MOST_SHOWN) ?? found.slice(0, MOST_SHOWN);
  return (
    <>
      <Button
        look="quiet"
        icon={ListTree}
        aria-expanded={!!button}
        onClick={(event) => (button ? close() : setButton(event.currentTarget))}
      >
        Contents
      </Button>
      {button && (
        <Floating anchor={button} label="Contents" className="picker reader-contents" onClose={close}>
          <SearchList label="Go to a heading" search={search} onSearch={setSearch}>
            {shown.map(({ level, words, anchor, at }) => (
              <Option
                key={at}
                value={String(at)}
                onPick={() => {
                  close();
                  onPick(anchor);
                }}
              >
                <span data-depth={Math.min(level - top, 3)}>{words}</span>
              </Option>
            ))}
            {shown.length === 0 && <p className="faint">No heading has those words.</p>}
          </SearchList>
        </Floating>
      )}
    </>
  );
}
