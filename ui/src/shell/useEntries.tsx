// What the palette offers, by heading.

import {
  Bookmark,
  CornerDownRight,
  Download,
  FileSpreadsheet,
  FolderGit2,
  Hammer,
  Play,
  Power,
  Settings,
  Upload,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAnswer } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { useStore } from "../kit/store";
import { useSavedViews } from "../renderer/layout/useSavedViews";
import { useAddStarter } from "../surfaces/apps/Starters";
import { useBotCommands } from "../surfaces/bots/commands";
import { useCaptureCommand } from "../surfaces/inbox/commands";
import { useLabCommands } from "../surfaces/lab/commands";
import { exportRows, importRows, startFromSheet } from "../surfaces/sheets/open";
import { useShown } from "../surfaces/today/appsOnly";
import { selectedText, useIntents, useQuickForms } from "./intents";
import { go, here, openApp, selectProject } from "./navigation";
import { quickEntry } from "./panels";
import { APP_SCREENS, type AppScreenName, SETTINGS, type SettingsPage } from "./place";
import { AGENTS, type AgentsScreen, BACKLOG, INBOX, LIBRARY, type LibraryScreen, NEEDS, SURFACES, WEEK } from "./Rail";
import { scope } from "./scope";
import { THEMES, theme } from "./theme";
import { QUIT } from "./WindowTools";

export type Entry = { title: string; note?: string; icon: ReactNode; shortcut?: string; run: () => void };

export function useEntries(typed: string): Record<string, Entry[]> {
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
