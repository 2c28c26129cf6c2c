// The command palette: every place and action, by name, and the rows of every app.

import "./offers.css";
import { Command } from "cmdk";
import {
  Bookmark,
  CornerDownRight,
  Download,
  FileSpreadsheet,
  FolderGit2,
  Hammer,
  MessageSquare,
  Play,
  Power,
  Search,
  Settings,
  Upload,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { useAnswer } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { Keys } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Options, SearchList } from "../kit/Picker";
import { hasWords } from "../kit/search";
import { useStore } from "../kit/store";
import { useSavedViews } from "../renderer/layout/useSavedViews";
import { useAddStarter } from "../surfaces/apps/Starters";
import { openAsk } from "../surfaces/ask/opening";
import { useBotCommands } from "../surfaces/bots/commands";
import { CAPTURES, KeepTyped, useCaptureCommand } from "../surfaces/inbox/commands";
import { useLabCommands } from "../surfaces/lab/commands";
import { exportRows, importRows, startFromSheet } from "../surfaces/sheets/open";
import { useShown } from "../surfaces/today/appsOnly";
import { proposeIdea } from "../surfaces/today/idea";
import { FoundRows, SearchNote } from "./FoundRows";
import { selectedText, useIntents, useQuickForms } from "./intents";
import { go, here, openApp, selectProject } from "./navigation";
import { paletteOpen, quickEntry } from "./panels";
import { APP_SCREENS, type AppScreenName, SETTINGS, type SettingsPage } from "./place";
import { AGENTS, type AgentsScreen, BACKLOG, INBOX, LIBRARY, type LibraryScreen, NEEDS, SURFACES, WEEK } from "./Rail";
import { useRowSearch } from "./rowSearch";
import { scope } from "./scope";
import { THEMES, theme } from "./theme";
import { QUIT } from "./WindowTools";

type Entry = { title: string; note?: string; icon: ReactNode; shortcut?: string; run: () => void };

const QUESTION = /\?$|^(what|when|where|which|who|why|how|is|are|did|do|does|can)\s/i;

export function Palette() {
  const [search, setSearch] = useState("");
  const typed = search.trim();
  const groups = Object.entries(useEntries(typed)).map(([heading, entries]) => ({
    heading,
    entries: typed ? matching(entries, typed) : entries,
  }));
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

function useEntries(typed: string): Record<string, Entry[]> {
  const apps = useAnswer("apps", {}).data ?? [];
  const builds = useAnswer("builds", {}).data ?? [];
  const starters = useAnswer("starters", {}).data ?? [];
  const addStarter = useAddStarter();
  const place = here.get();
  const [onThisPage] = useState(() => commandsIn("main"));
  const [aroundIt] = useState(() => commandsIn(":is(.tab-bar, .engineer-panel)"));
  const [inAsk] = useState(() => commandsIn(".beside.ask"));
  const [selected] = useState(selectedText);
  const views = useSavedViews(place);
  const intents = useIntents(selected);
  const capture = useCaptureCommand(selected);
  const forms = useQuickForms();
  const bots = useBotCommands();
  const lab = useLabCommands();
  const shown = useShown();
  // There may be hundreds, so they wait for a search.
  const projects = (useAnswer("project_names", {}).data ?? []).filter(() => typed && shown(SURFACES.projects.place));
  const quick = useStore(quickEntry);
  const open = "app" in place ? apps.filter(({ id }) => id === place.app) : [];
  return {
    "Quick entry": quick ? [...forms, capture] : [],
    "Selected text": selected ? [...intents, capture] : [],
    "On this page": onThisPage,
    "Go to": [...Object.values(SURFACES), NEEDS, WEEK, INBOX, BACKLOG]
      .filter(({ place }) => shown(place))
      .map(({ title, icon: Icon, shortcut, place }) => ({
        title,
        shortcut,
        icon: <Icon />,
        run: () => go(place),
      })),
    Inbox: quick || selected ? [] : [capture],
    "This app": [
      ...aroundIt,
      ...views.map((view) => ({ ...view, icon: <Bookmark /> })),
      ...open.flatMap(({ id }) => [
        { title: "Import rows from a spreadsheet", icon: <Upload />, run: () => importRows(id) },
        { title: "Export rows", note: "CSV, Excel or JSON", icon: <Download />, run: () => exportRows(id) },
      ]),
    ],
    Apps: apps.flatMap(({ id, name, icon, pages }) => [
      { title: name, icon: <AppIcon name={icon} />, run: () => openApp(id) },
      ...pages
        .filter(({ path }) => path !== "/")
        .map(({ title, path }) => ({ title, note: name, icon: <CornerDownRight />, run: () => openApp(id, path) })),
      ...("app" in place && place.app === id ? Object.entries(APP_SCREENS) : []).map(([at, title]) => ({
        title,
        note: name,
        icon: <CornerDownRight />,
        run: () => go({ at: at as AppScreenName, app: id }),
      })),
    ]),
    Ask: inAsk,
    Agents: (shown(SURFACES.agents.place) ? Object.entries(AGENTS) : []).map(([at, { title, about, icon: Icon }]) => ({
      title,
      note: about,
      icon: <Icon />,
      run: () => go({ at: at as AgentsScreen }),
    })),
    Library: (shown(SURFACES.library.place) ? Object.entries(LIBRARY) : []).map(
      ([at, { title, about, icon: Icon }]) => ({
        title,
        note: about,
        icon: <Icon />,
        run: () => go({ at: at as LibraryScreen }),
      }),
    ),
    Projects: [
      ...projects.map(({ id, name }) => ({
        title: name,
        note: "Project",
        icon: <FolderGit2 />,
        run: () => go({ at: "project", project: id }),
      })),
      ...projects.map(({ id, name }) => ({
        title: `Show only ${name}`,
        icon: <FolderGit2 />,
        run: () => selectProject(id),
      })),
      ...(scope.get() === null
        ? []
        : [{ title: "Show all projects", icon: <FolderGit2 />, run: () => selectProject(null) }]),
    ],
    Lab: shown(SURFACES.lab.place) ? lab : [],
    Bots: bots,
    Forms: quick ? [] : forms,
    Builds: builds.map(({ id, title }) => ({ title, icon: <Hammer />, run: () => go({ at: "build", build: id }) })),
    Settings: [
      ...Object.entries(SETTINGS).map(([page, title]) => ({
        title,
        icon: <Settings />,
        run: () => go({ at: "settings", page: page as SettingsPage }),
      })),
      ...THEMES.map(({ value, label, icon: Icon }) => ({
        title: `${label} theme`,
        icon: <Icon />,
        run: () => theme.set(value),
      })),
    ],
    Starters: [
      {
        title: "Start from a spreadsheet",
        note: "CSV, Excel, ODS or JSON",
        icon: <FileSpreadsheet />,
        run: startFromSheet,
      },
      ...starters.map(({ id, name, icon }) => ({
        title: `Add the ${name} starter`,
        icon: <AppIcon name={icon} />,
        run: () => addStarter.mutate({ app: null, starter: id }),
      })),
    ],
    Whittle: [{ title: "Quit Whittle", icon: <Power />, ...QUIT }],
  };
}

/** A button joins the palette by naming itself in `data-command`. */
function commandsIn(part: string): Entry[] {
  return [...document.querySelectorAll<HTMLElement>(`${part} [data-command]:not(:disabled)`)].map((button) => ({
    title: button.dataset.command ?? "",
    shortcut: button.dataset.shortcut,
    icon: <Play />,
    run: () => button.click(),
  }));
}
