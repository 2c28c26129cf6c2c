// The window's frame, and which screen fills it.

import "./shell.css";
import { useLayoutEffect, useRef } from "react";
import { lazily } from "../kit/lazily";
import { Boundary } from "../kit/states";
import { kept, useStore } from "../kit/store";
import { useArrivals } from "../surfaces/build/arrivals";
import { Today } from "../surfaces/today/Today";
import { AskPanel, Beside } from "./Beside";
import { here } from "./navigation";
import { ScopeNote } from "./ProjectSelector";
import { paletteOpen, sidebarShown, started } from "./panels";
import { address, type Place, tabOf } from "./place";
import { Rail } from "./Rail";
import { Sidebar } from "./Sidebar";
import { StatusBar } from "./StatusBar";
import { TabBar } from "./TabBar";
import { Toasts } from "./Toasts";
import { Waiting } from "./Waiting";

const Apps = lazily(async () => (await import("../surfaces/apps/Apps")).Apps);
const AppScreen = lazily(async () => (await import("../surfaces/apps/AppScreen")).AppScreen);
const ReviewScreen = lazily(async () => (await import("../surfaces/review/ReviewScreen")).ReviewScreen);
const BuildScreen = lazily(async () => (await import("../surfaces/build/BuildScreen")).BuildScreen);
const Fields = lazily(async () => (await import("../surfaces/data/fields/Fields")).Fields);
const History = lazily(async () => (await import("../surfaces/data/History")).History);
const Permissions = lazily(async () => (await import("../surfaces/apps/permissions/Permissions")).Permissions);
const Manage = lazily(async () => (await import("../surfaces/data/Manage")).Manage);
const NeedsScreen = lazily(async () => (await import("../surfaces/today/NeedsScreen")).NeedsScreen);
const Backlog = lazily(async () => (await import("../surfaces/plans/Backlog")).Backlog);
const Bots = lazily(async () => (await import("../surfaces/bots/Bots")).Bots);
const Automations = lazily(async () => (await import("../surfaces/agents/Automations")).Automations);
const Workflows = lazily(async () => (await import("../surfaces/workflows/Workflows")).Workflows);
const AskScreen = lazily(async () => (await import("../surfaces/ask/AskScreen")).AskScreen);
const Connections = lazily(async () => (await import("../surfaces/connections/Connections")).Connections);
const Traces = lazily(async () => (await import("../surfaces/traces/Traces")).Traces);
const Friction = lazily(async () => (await import("../surfaces/traces/Friction")).Friction);
const Knowledge = lazily(async () => (await import("../surfaces/knowledge/KnowledgeScreen")).KnowledgeScreen);
const Costs = lazily(async () => (await import("../surfaces/costs/Costs")).Costs);
const Week = lazily(async () => (await import("../surfaces/inbox/Week")).Week);
const InboxScreen = lazily(async () => (await import("../surfaces/inbox/InboxScreen")).InboxScreen);
const Projects = lazily(async () => (await import("../surfaces/projects/Projects")).Projects);
const Hub = lazily(async () => (await import("../surfaces/projects/Hub")).Hub);
const Find = lazily(async () => (await import("../surfaces/library/Find")).Find);
const Research = lazily(async () => (await import("../surfaces/research/Research")).Research);
const Tools = lazily(async () => (await import("../surfaces/skills/Tools")).Tools);
const Ingest = lazily(async () => (await import("../surfaces/clones/Ingest")).Ingest);
const Lab = lazily(async () => (await import("../surfaces/lab/Lab")).Lab);
const Experiment = lazily(async () => (await import("../surfaces/lab/Experiment")).Experiment);
const Settings = lazily(async () => (await import("../surfaces/settings/Settings")).Settings);
const Palette = lazily(async () => (await import("./Palette")).Palette);
const Overlays = lazily(async () => (await import("./Overlays")).Overlays);

// The palette and Ask have to catch the keys typed straight after their shortcuts, so they load once the start is over.
setTimeout(() => {
  Palette.preload();
  AskPanel.preload();
  // Fetching their code would be much of the time that these take to open.
  Traces.preload();
  Costs.preload();
  started.set(true);
}, 1000);

export function Frame() {
  const place = useStore(here);
  const withSidebar = useStore(sidebarShown);
  const withPalette = useStore(paletteOpen);
  const withOverlays = useStore(started);
  useArrivals();
  return (
    <div className="frame">
      <Rail place={place} />
      {withSidebar && <Sidebar place={place} />}
      <TabBar place={place} />
      <ScopeNote place={place} />
      <Main key={tabOf(place)} place={place} />
      <Beside place={place} />
      <StatusBar />
      <Waiting />
      <Toasts />
      {withOverlays && <Overlays />}
      {withPalette && <Palette />}
    </div>
  );
}

export function Main({ place }: { place: Place }) {
  const ref = useRef<HTMLElement>(null);
  // A page stays as it is while its filters change the query.
  const screen = address(place).split("?")[0];
  const scrolled = kept(`scroll ${screen}`, 0);
  useLayoutEffect(() => ref.current?.scrollTo(0, scrolled.get()), [scrolled]);
  return (
    <main ref={ref} tabIndex={-1} onScroll={(event) => scrolled.set(event.currentTarget.scrollTop)}>
      {/* A review stays as it is while its preview goes from page to page, and Ask from one conversation to another. */}
      <Boundary key={place.at === "review" || place.at === "ask" ? place.at : screen}>
        <Screen place={place} />
      </Boundary>
    </main>
  );
}

function Screen({ place }: { place: Place }) {
  switch (place.at) {
    case "today":
      return <Today />;
    case "needs":
      return <NeedsScreen />;
    case "backlog":
      return <Backlog />;
    case "week":
      return <Week />;
    case "inbox":
      return <InboxScreen />;
    case "projects":
      return <Projects />;
    case "project":
      return <Hub project={place.project} />;
    case "find":
      return <Find query={place.query} />;
    case "research":
      return <Research />;
    case "tools":
      return <Tools />;
    case "ingest":
      return <Ingest />;
    case "lab":
      return <Lab />;
    case "experiment":
      return <Experiment experiment={place.experiment} query={place.query} />;
    case "build":
      return <BuildScreen id={place.build} />;
    case "apps":
      return <Apps />;
    case "app":
      return <AppScreen app={place.app} path={place.path} />;
    case "review":
      return <ReviewScreen app={place.app} path={place.path} />;
    case "fields":
      return <Fields app={place.app} />;
    case "permissions":
      return <Permissions app={place.app} />;
    case "history":
      return <History app={place.app} />;
    case "manage":
      return <Manage app={place.app} />;
    case "workflows":
      return <Workflows workflow={place.workflow} />;
    case "bots":
      return <Bots bot={place.bot} />;
    case "automations":
      return <Automations schedule={place.schedule} />;
    case "ask":
      return <AskScreen conversation={place.conversation} />;
    case "connections":
      return <Connections connection={place.connection} />;
    case "traces":
      return <Traces run={place.run} query={place.query} />;
    case "friction":
      return <Friction />;
    case "knowledge":
      return <Knowledge />;
    case "costs":
      return <Costs />;
    case "settings":
      return <Settings page={place.page} />;
  }
}
