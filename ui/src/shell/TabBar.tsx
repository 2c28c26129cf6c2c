// Back and forward, a tab for each open item, and the way into the palette.

import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, PanelLeft, SquareArrowOutUpRight, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { ask, useAnswer, useCommand } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { IconButton } from "../kit/Button";
import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { appsOnly } from "../surfaces/today/appsOnly";
import { useAppName } from "./names";
import { closeTab, tabs } from "./navigation";
import { askShown, engineerShown, sidebarShown } from "./panels";
import { address, type Place, tabOf } from "./place";
import { AGENTS, BACKLOG, HOME, INBOX, LIBRARY, NEEDS, SURFACES, WEEK } from "./Rail";
import { WindowTools } from "./WindowTools";

const AppTools = lazily(async () => (await import("../surfaces/apps/AppTools")).AppTools);
const PinButton = lazily(async () => (await import("../surfaces/today/PinButton")).PinButton);

export function TabBar({ place }: { place: Place }) {
  const open = useStore(tabs);
  const ownWindow = useCommand("app_window");
  return (
    <header className="tab-bar">
      <IconButton label="Show or hide the sidebar" icon={PanelLeft} shortcut="mod+b" onClick={toggleSidebar} />
      <IconButton label="Back" icon={ArrowLeft} shortcut="mod+[" onClick={() => history.back()} />
      <IconButton label="Forward" icon={ArrowRight} shortcut="mod+]" onClick={() => history.forward()} />
      <nav aria-label="Tabs">
        {open.map((tab) => (
          <Tab key={tabOf(tab)} place={tab} current={tabOf(tab) === tabOf(place)} />
        ))}
      </nav>
      {place.at === "app" && (
        <IconButton
          label="Open in its own window"
          icon={SquareArrowOutUpRight}
          data-command="Open in its own window"
          onClick={() => ownWindow.mutate({ app: place.app, address: address(place) })}
        />
      )}
      {"app" in place && <AppTools place={place} />}
      {tabOf(place) !== "today" && <PinButton place={place} />}
      <WindowTools />
    </header>
  );
}

/** A small window has room for the sidebar or the panel, and gives it to the one that was asked for last. */
function toggleSidebar() {
  const wanted = !document.querySelector(".sidebar")?.clientWidth;
  sidebarShown.set(wanted);
  if (wanted && matchMedia("(max-width: 1000px)").matches)
    for (const panel of [askShown, engineerShown]) panel.set(false);
}

function Tab({ place, current }: { place: Place; current: boolean }) {
  const { title, icon } = useLabel(place);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = box.current;
    if (!current || !tab?.parentElement) return;
    // An app's tools, and the tab's own title, arrive later and take its room.
    const observer = new ResizeObserver(() => tab.scrollIntoView({ block: "nearest", inline: "nearest" }));
    for (const element of [tab, tab.parentElement]) observer.observe(element);
    return () => observer.disconnect();
  }, [current]);
  const closeOnMiddleClick = (event: React.MouseEvent) => {
    event.preventDefault();
    if (event.button === 1) closeTab(place);
  };
  return (
    <div ref={box} className="tab">
      <a
        href={address(place)}
        title={title}
        aria-current={current ? "page" : undefined}
        onAuxClick={closeOnMiddleClick}
      >
        {icon}
        <span className="clip">{title}</span>
      </a>
      {tabOf(place) !== "today" && (
        <IconButton
          label={`Close ${title}`}
          icon={X}
          shortcut={current ? "mod+w" : null}
          onClick={() => closeTab(place)}
        />
      )}
    </div>
  );
}

export function useLabel(place: Place) {
  const app = useAppName("app" in place ? place.app : undefined);
  const builds = useAnswer("builds", {}).data;
  const projects = useAnswer("project_names", {}).data;
  const experiments = useQuery({ ...ask("experiments", { project: null }), enabled: place.at === "experiment" }).data;
  const only = useStore(appsOnly);
  if (place.at === "project") {
    const project = projects?.find(({ id }) => id === place.project);
    return { title: project?.name ?? "Project", icon: <SURFACES.projects.icon /> };
  }
  if (place.at === "experiment") {
    const experiment = experiments?.find(({ id }) => id === place.experiment);
    return { title: experiment?.name ?? "Experiment", icon: <SURFACES.lab.icon /> };
  }
  if ("app" in place) return { title: app.name, icon: <AppIcon name={app.icon} /> };
  if (place.at === "build") {
    const build = builds?.find(({ id }) => id === place.build);
    return { title: build?.title ?? "Build", icon: <AppIcon name="hammer" /> };
  }
  const ofToday = { today: only ? HOME : SURFACES.today, needs: NEEDS, backlog: BACKLOG, week: WEEK, inbox: INBOX };
  const { title, icon: Icon } = { ...SURFACES, ...AGENTS, ...LIBRARY, ...ofToday }[place.at];
  return { title, icon: <Icon /> };
}
