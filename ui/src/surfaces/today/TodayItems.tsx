// The sidebar of Today.

import { Sun } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import type { Place } from "../../shell/place";
import { BACKLOG, NEEDS, NeedsCount } from "../../shell/Rail";
import { Group, Item } from "../../shell/Sidebar";

export function TodayItems({ place }: { place: Place }) {
  const builds = useAnswer("builds", {}).data ?? [];
  return (
    <>
      <Item to={{ at: "today" }} current={place.at === "today"} icon={<Sun />} title="Overview" />
      <Item to={NEEDS.place} current={place.at === "needs"} icon={<NEEDS.icon />} title={NEEDS.title}>
        <NeedsCount />
      </Item>
      <Item to={BACKLOG.place} current={place.at === "backlog"} icon={<BACKLOG.icon />} title={BACKLOG.title} />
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
