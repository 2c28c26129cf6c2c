// The sidebar of Projects.

import { FolderGit2 } from "lucide-react";
import type { Place } from "../../shell/place";
import { Item } from "../../shell/Sidebar";

export function ProjectItems({ place }: { place: Place }) {
  return <Item to={{ at: "projects" }} current={place.at === "projects"} icon={<FolderGit2 />} title="All projects" />;
}
