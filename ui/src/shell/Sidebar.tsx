// The items of the open surface.

import {
  Activity,
  Archive,
  Bell,
  Brain,
  Cpu,
  FlaskConical,
  Gauge,
  Globe,
  Hammer,
  Info,
  LayoutGrid,
  Monitor,
  Palette,
  Plug,
  Route,
  ShieldCheck,
  Wallet,
} from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useAnswer } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { useGradual } from "../kit/gradual";
import { lazily } from "../kit/lazily";
import { useSurface } from "../surfaces/today/appsOnly";
import { OpenTabs } from "../surfaces/today/PlaceItems";
import { TodayItems } from "../surfaces/today/TodayItems";
import { ProjectSelector } from "./ProjectSelector";
import { address, listedPage, type Place, SETTINGS, type SettingsPage } from "./place";
import { AGENTS, type AgentsScreen, LIBRARY, type LibraryScreen, SURFACES } from "./Rail";
import { useInScope } from "./scope";

const AppItems = lazily(async () => (await import("../surfaces/apps/AppItems")).AppItems);
const ProjectItems = lazily(async () => (await import("../surfaces/projects/ProjectItems")).ProjectItems);
const LabItems = lazily(async () => (await import("../surfaces/lab/LabItems")).LabItems);
const DataClassification = lazily(async () => (await import("../surfaces/apps/DataClassification")).DataClassification);

/** In the order that they are listed. */
const SETTINGS_ITEMS: Record<SettingsPage, { group: string; icon: ReactNode }> = {
  models: { group: "Models and costs", icon: <Cpu /> },
  routing: { group: "Models and costs", icon: <Route /> },
  budget: { group: "Models and costs", icon: <Wallet /> },
  evaluation: { group: "Models and costs", icon: <Gauge /> },
  engineer: { group: "Agents", icon: <Hammer /> },
  web: { group: "Agents", icon: <Globe /> },
  memory: { group: "Agents", icon: <Brain /> },
  lab: { group: "Agents", icon: <FlaskConical /> },
  approvals: { group: "Agents", icon: <ShieldCheck /> },
  mcp: { group: "Agents", icon: <Plug /> },
  runs: { group: "Agents", icon: <Activity /> },
  appearance: { group: "General", icon: <Palette /> },
  notifications: { group: "General", icon: <Bell /> },
  desktop: { group: "General", icon: <Monitor /> },
  backups: { group: "General", icon: <Archive /> },
  about: { group: "General", icon: <Info /> },
};

export function Sidebar({ place }: { place: Place }) {
  const surface = useSurface()(place);
  const withToday = useSurface()({ at: "today" }) === surface;
  const isOpen = ({ id }: { id: string }) => "app" in place && id === place.app;
  const has = useInScope();
  const apps = useAnswer("apps", {}).data?.filter((app) => isOpen(app) || has.app(app.id)) ?? [];
  const open = apps.find(isOpen);
  const { drawn, end } = useGradual("sidebar", apps, open);
  return (
    <aside className="sidebar">
      <p className="sidebar-title">{SURFACES[surface].title}</p>
      <ProjectSelector />
      <nav aria-label="Sidebar">
        {withToday && <TodayItems place={place} />}
        {surface === "apps" && !withToday && (
          <Item to={{ at: "apps" }} current={place.at === "apps"} icon={<LayoutGrid />} title="All apps" />
        )}
        {surface === "projects" && <ProjectItems place={place} />}
        {surface === "library" && <LibraryItems place={place} />}
        {surface === "lab" && <LabItems place={place} />}
        {surface === "agents" && <AgentsItems place={place} />}
        {(surface === "today" || surface === "apps") && apps.length > 0 && (
          <Group title="Your apps">
            {drawn.map((app) => (
              <Fragment key={app.id}>
                <Item
                  to={{ at: "app", app: app.id, path: "/" }}
                  current={app === open && place.at === "app" && !listedPage(app, place.path)}
                  icon={<AppIcon name={app.icon} />}
                  title={app.name}
                />
                {app === open && <AppItems app={app} place={place} />}
              </Fragment>
            ))}
            {end}
          </Group>
        )}
        {surface === "today" && <OpenTabs />}
        {place.at === "settings" && <SettingsItems open={place.page} />}
      </nav>
      {open && <DataClassification app={open} />}
    </aside>
  );
}

function SettingsItems({ open }: { open: SettingsPage }) {
  const pages = Object.keys(SETTINGS_ITEMS) as SettingsPage[];
  const groupOf = (page: SettingsPage) => SETTINGS_ITEMS[page].group;
  return [...new Set(pages.map(groupOf))].map((title) => (
    <Group key={title} title={title}>
      {pages
        .filter((page) => groupOf(page) === title)
        .map((page) => (
          <Item
            key={page}
            to={{ at: "settings", page }}
            current={page === open}
            icon={SETTINGS_ITEMS[page].icon}
            title={SETTINGS[page]}
          />
        ))}
    </Group>
  ));
}

function LibraryItems({ place }: { place: Place }) {
  return (Object.keys(LIBRARY) as LibraryScreen[]).map((at) => {
    const { title, icon: Icon } = LIBRARY[at];
    return <Item key={at} to={{ at }} current={place.at === at} icon={<Icon />} title={title} />;
  });
}

function AgentsItems({ place }: { place: Place }) {
  const items = (...screens: AgentsScreen[]) =>
    screens.map((at) => {
      const { title, icon: Icon } = AGENTS[at];
      return <Item key={at} to={{ at }} current={place.at === at} icon={<Icon />} title={title} />;
    });
  return (
    <>
      {items("ask", "bots")}
      <Group title="Set up">{items("automations", "workflows", "connections", "knowledge")}</Group>
      <Group title="Activity">{items("traces", "costs", "friction")}</Group>
    </>
  );
}

export function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <>
      <p className="sidebar-group faint">{title}</p>
      {children}
    </>
  );
}

type ItemProps = { to: Place; current: boolean; icon?: ReactNode; title: string; children?: ReactNode };

export function Item({ to, current, icon, title, children }: ItemProps) {
  return (
    <a href={address(to)} aria-current={current ? "page" : undefined}>
      {icon}
      <span className="clip">{title}</span>
      {children}
    </a>
  );
}
