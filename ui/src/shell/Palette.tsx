// The command palette: every place and action, by name, and the rows of every app.

import "./offers.css";
import { Command } from "cmdk";
import { Hammer, MessageSquare, Search } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { flushSync } from "react-dom";
import { Keys } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Options, SearchList } from "../kit/Picker";
import { hasWords } from "../kit/search";
import { openAsk } from "../surfaces/ask/opening";
import { CAPTURES, KeepTyped } from "../surfaces/inbox/commands";
import { useShown } from "../surfaces/today/appsOnly";
import { proposeIdea } from "../surfaces/today/idea";
import { FoundRows, SearchNote } from "./FoundRows";
import { go } from "./navigation";
import { paletteOpen } from "./panels";
import { SURFACES } from "./Rail";
import { useRowSearch } from "./rowSearch";
import { type Entry, useEntries } from "./useEntries";

const GROUPS_AT_FIRST = 3;
const QUESTION = /\?$|^(what|when|where|which|who|why|how|is|are|did|do|does|can)\s/i;

export function Palette() {
  const [search, setSearch] = useState("");
  const typed = search.trim();
  const groups = Object.entries(useEntries(typed)).map(([heading, entries]) => ({
    heading,
    entries: typed ? matching(entries, typed) : entries,
  }));
  // The first frame has only what fills it.
  const isOpening = useDeferredValue(false, true) && !typed;
  const build = {
    title: typed ? `Build “${typed}”` : "Build a new app",
    icon: <Hammer />,
    run: () => proposeIdea(typed),
  };
  const question = {
    title: typed ? `Ask: ${typed}` : "Ask a question",
    icon: <MessageSquare />,
    run: () => openAsk({ text: typed, anew: true }),
  };
  const otherwise = QUESTION.test(typed) ? [question, build] : [build, question];
  const rows = useRowSearch(typed);
  const withLibrary = useShown()(SURFACES.library.place);

  const pick = (run: () => unknown) => {
    // The page is inert until the dialog has gone.
    flushSync(() => paletteOpen.set(false));
    document.querySelector("main")?.focus();
    run();
  };
  return (
    <Dialog title="Commands" bare onClose={() => paletteOpen.set(false)}>
      <SearchList label="Search, run, or describe an app to build" search={search} onSearch={setSearch}>
        {CAPTURES.test(typed) && <KeepTyped typed={typed} onPick={pick} />}
        {groups
          .filter(({ entries }) => entries.length > 0)
          .slice(0, isOpening ? GROUPS_AT_FIRST : undefined)
          .map(({ heading, entries }) => (
            <Command.Group key={heading} heading={heading}>
              <Options>
                {entries.map((entry, index) => {
                  const value = `${heading} ${index} ${entry.title}`;
                  return (
                    <Command.Item key={value} value={value} onSelect={() => pick(entry.run)}>
                      {entry.icon}
                      <span className="clip">{entry.title}</span>
                      <span className="grow clip faint">{entry.note}</span>
                      {entry.shortcut && <Keys shortcut={entry.shortcut} />}
                    </Command.Item>
                  );
                })}
              </Options>
            </Command.Group>
          ))}
        <FoundRows found={rows.found} search={typed} onPick={pick} />
        <Command.Group heading="With a model">
          {otherwise.map(({ title, icon, run }) => (
            // Its value changes once there are rows, so that Enter goes to the first of those.
            <Command.Item key={title} value={`${title} ${rows.found.length > 0}`} onSelect={() => pick(run)}>
              {icon}
              <span className="clip">{title}</span>
            </Command.Item>
          ))}
        </Command.Group>
        {typed && withLibrary && (
          <Command.Group heading="Library">
            <Command.Item
              value="Search the library"
              onSelect={() => pick(() => go({ at: "find", query: `${new URLSearchParams({ q: typed })}` }))}
            >
              <Search />
              <span className="clip">Search the library for “{typed}”</span>
            </Command.Item>
          </Command.Group>
        )}
        {typed && !CAPTURES.test(typed) && <KeepTyped typed={typed} onPick={pick} />}
      </SearchList>
      <SearchNote {...rows} />
      <button type="button" hidden data-shortcut="mod+k" onClick={() => paletteOpen.set(false)} />
    </Dialog>
  );
}

/** “add exp” means Add expense, before Add category in Expenses. */
function matching(entries: Entry[], typed: string) {
  const found = entries.filter(({ title, note = "" }) => hasWords(`${note} ${title}`, typed));
  const byTitle = new Set(found.filter(({ title }) => hasWords(title, typed)));
  return [...byTitle, ...found.filter((entry) => !byTitle.has(entry))];
}
