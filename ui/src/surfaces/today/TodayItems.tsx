// The sidebar of Today.

import "./today.css";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useAnswer } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { useStore } from "../../kit/store";
import type { Place } from "../../shell/place";
import { BACKLOG, HOME, INBOX, NEEDS, NeedsCount, SURFACES, WEEK } from "../../shell/Rail";
import { Group, Item } from "../../shell/Sidebar";
import { useScope } from "../../shell/scope";
import { appsOnly } from "./appsOnly";
import { Pinned } from "./PlaceItems";

export function TodayItems({ place }: { place: Place }) {
  const builds = useAnswer("builds", {}).data ?? [];
  const counts = useAnswer("inbox_counts", { project: useScope() }).data;
  const only = useStore(appsOnly);
  const item = (to: { place: Place; title: string; icon: LucideIcon }, count?: ReactNode) => (
    <Item to={to.place} current={place.at === to.place.at} icon={<to.icon />} title={to.title}>
      {count}
    </Item>
  );
  const count = (of?: number) => !!of && <span className="needs-count digits">{of > 99 ? "99+" : of}</span>;
  return (
    <>
      {item(only ? HOME : SURFACES.today)}
      {only && item({ ...SURFACES.apps, title: "All apps" })}
      {item(NEEDS, <NeedsCount />)}
      {!only && item(WEEK, count(counts?.week))}
      {!only && item(INBOX, count(counts?.captures))}
      {item(BACKLOG)}
      <Pinned />
      {builds.length > 0 && (
        <Group title="Builds">
          {builds.map(({ id, icon, title }) => (
            <Item
              key={id}
              to={{ at: "build", build: id }}
              current={place.at === "build" && place.build === id}
              icon={<AppIcon name={icon ?? "hammer"} />}
              title={title}
            />
          ))}
        </Group>
      )}
    </>
  );
}
