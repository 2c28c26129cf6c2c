// Choosing the project that scopes the window, and saying on each screen what that does to it.

import { ChevronsUpDown, FolderGit2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useAnswer } from "../api/hooks";
import { Button } from "../kit/Button";
import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { appsOnly } from "../surfaces/today/appsOnly";
import { selectProject } from "./navigation";
import { isScoped, type Place } from "./place";
import { useScope } from "./scope";

const ProjectList = lazily(async () => (await import("./ProjectList")).ProjectList);

function useSelected() {
  const [id, { data: names, isFetching }] = [useScope(), useAnswer("project_names", {})];
  const project = names?.find((project) => project.id === id);
  const isOffered = !useStore(appsOnly) && names?.length !== 0;
  const isLost = id !== undefined && (!isOffered || (!!names && !isFetching && !project));
  return { names, project, isOffered, isLost };
}

export function ProjectSelector() {
  const { names, project, isOffered } = useSelected();
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (!names || !isOffered) return null;
  return (
    <div className="project-selector">
      <Button
        icon={FolderGit2}
        aria-label={`Project: ${project?.name ?? "All projects"}`}
        aria-expanded={!!anchor}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        {project?.name ?? "All projects"}
      </Button>
      <ChevronsUpDown />
      {anchor && <ProjectList anchor={anchor} names={names} chosen={project?.id} onClose={() => setAnchor(null)} />}
    </div>
  );
}

export function ScopeNote({ place }: { place: Place }) {
  const { project, isLost } = useSelected();
  // Nothing may stay hidden by a choice that can no longer be seen.
  useEffect(() => void (isLost && selectProject(null, true)), [isLost]);
  const scoped = isScoped(place);
  if (!project || scoped === undefined) return null;
  return (
    <p className="scope-note line" data-scoped={scoped}>
      <FolderGit2 />
      <span className="grow clip">
        {scoped ? `Showing only ${project.name}` : `This screen is not scoped to ${project.name}`}
      </span>
      <button type="button" className="link" onClick={() => selectProject(null)}>
        Show all projects
      </button>
    </p>
  );
}
