// The sidebar of Projects: the list, and those that were touched last.

import { Folder, FolderGit2, LayoutList } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import type { Place } from "../../shell/place";
import { Group, Item } from "../../shell/Sidebar";

const RECENT = 12;

export function ProjectItems({ place }: { place: Place }) {
  const open = place.at === "project" ? place.project : undefined;
  const recent = (useAnswer("projects", {}).data ?? [])
    .toSorted((a, b) => (b.status?.touchedAt ?? 0) - (a.status?.touchedAt ?? 0))
    .filter(({ id }, rank) => rank < RECENT || id === open);
  return (
    <>
      <Item to={{ at: "projects" }} current={place.at === "projects"} icon={<LayoutList />} title="Overview" />
      {recent.length > 0 && (
        <Group title="Recent">
          {recent.map(({ id, name, status }) => (
            <Item
              key={id}
              to={{ at: "project", project: id }}
              current={id === open}
              icon={status?.state === "folder" ? <Folder /> : <FolderGit2 />}
              title={name}
            />
          ))}
        </Group>
      )}
    </>
  );
}
