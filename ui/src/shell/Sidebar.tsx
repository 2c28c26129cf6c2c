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
import { lazily } from "../kit/lazily";
import { useSurface } from "../surfaces/today/appsOnly";
import { TodayItems } from "../surfaces/today/TodayItems";
import { ProjectSelector } from "./ProjectSelector";
import { address, listedPage, type Place, SETTINGS, type SettingsPage } from "./place";
import { AGENTS, type AgentsScreen, LIBRARY, type LibraryScreen, SURFACES } from "./Rail";
import { useInScope } from "./scope";

const AppItems = lazily(async () => (await import("../surfaces/apps/AppItems")).AppItems);
const ProjectItems = lazily(async () => (await import("../surfaces/projects/ProjectItems")).ProjectItems);
const LabItems = lazily(async () => (await import("../surfaces/lab/LabItems")).LabItems);
const DataClassification = lazily(async () => (await import("../surfaces/apps/DataClassification")).DataClassification);

const SETTINGS_ICONS = {
  models: <Cpu />,
  routing: <Route />,
  evaluation: <Gauge />,
  budget: <Wallet />,
  memory: <Brain />,
  engineer: <Hammer />,
  web: <Globe />,
  lab: <FlaskConical />,
  runs: <Activity />,
  backups: <Archive />,
  approvals: <ShieldCheck />,
  mcp: <Plug />,
  notifications: <Bell />,
  desktop: <Monitor />,
  appearance: <Palette />,
};

export function Sidebar({ place }: { place: Place }) {
  const surface = useSurface()(place);
  const withToday = useSurface()({ at: "today" }) === surface;
  const isOpen = ({ id }: { id: string }) => "app" in place && id === place.app;
  const has = useInScope();
  const apps = useAnswer("apps", {}).data?.filter((app) => isOpen(app) || has.app(app.id)) ?? [];
  const open = apps.find(isOpen);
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
            {apps.map((app) => (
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
          </Group>
        )}
        {place.at === "settings" &&
          (Object.keys(SETTINGS) as SettingsPage[]).map((page) => (
            <Item
              key={page}
              to={{ at: "settings", page }}
              current={page === place.page}
              icon={SETTINGS_ICONS[page]}
              title={SETTINGS[page]}
            />
          ))}
      </nav>
      {open && <DataClassification app={open} />}
    </aside>
  );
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
