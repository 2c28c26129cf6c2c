// Beneath the open app in the sidebar: its pages, and then Whittle's own screens about it.

import "./apps.css";
import { Columns3, FilePen, FolderCog, History, ShieldCheck } from "lucide-react";
import type { App } from "../../api/bindings";
import { APP_SCREENS, listedPage, type Place } from "../../shell/place";
import { Item } from "../../shell/Sidebar";
import { useDraft } from "../change/useDraft";

export function AppItems({ app, place }: { app: App; place: Place }) {
  const { drafted } = useDraft(app.id);
  const open = place.at === "app" && listedPage(app, place.path);
  return (
    <nav className="sidebar-pages" aria-label={`Pages of ${app.name}`}>
      {app.pages.map((page) => (
        <Item
          key={page.path}
          to={{ at: "app", app: app.id, path: page.path }}
          current={page === open}
          title={page.title}
        />
      ))}
      <hr />
      {(drafted || place.at === "review") && (
        <Item
          to={{ at: "review", app: app.id, path: "/" }}
          current={place.at === "review"}
          icon={<FilePen />}
          title="Draft"
        />
      )}
      <Item
        to={{ at: "fields", app: app.id }}
        current={place.at === "fields"}
        icon={<Columns3 />}
        title={APP_SCREENS.fields}
      />
      <Item
        to={{ at: "permissions", app: app.id }}
        current={place.at === "permissions"}
        icon={<ShieldCheck />}
        title={APP_SCREENS.permissions}
      />
      <Item
        to={{ at: "history", app: app.id }}
        current={place.at === "history"}
        icon={<History />}
        title={APP_SCREENS.history}
      />
      <Item
        to={{ at: "manage", app: app.id }}
        current={place.at === "manage"}
        icon={<FolderCog />}
        title={APP_SCREENS.manage}
      />
    </nav>
  );
}
