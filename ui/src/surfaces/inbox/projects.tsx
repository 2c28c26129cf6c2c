// The project of a commitment or a capture.

import { Folder } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { type Control, Select } from "../../kit/fields";
import { address } from "../../shell/place";

export const useProjects = () => useAnswer("project_names", {}).data ?? [];

export function ProjectBadge({ project }: { project: number | null }) {
  return project !== null && <Badge project={project} />;
}

function Badge({ project }: { project: number }) {
  const name = useProjects().find(({ id }) => id === project)?.name;
  return (
    name && (
      <a className="badge clip" href={address({ at: "project", project })}>
        {name}
      </a>
    )
  );
}

type Props = Control & { value: number | null; onChange: (project: number | null) => void; quiet?: boolean };

/** A `quiet` one has no label, and is not there until there are projects. */
export function ProjectSelect({ value, onChange, quiet, ...control }: Props) {
  const projects = useProjects();
  if (quiet && projects.length === 0) return null;
  const unlisted = value !== null && !projects.some(({ id }) => id === value);
  const choices = [
    { value: "", label: "No project" },
    ...(unlisted ? [{ value: `${value}`, label: "One that is no longer listed" }] : []),
    ...projects.map(({ id, name }) => ({ value: `${id}`, label: name })),
  ];
  return (
    <Select
      {...control}
      {...(quiet && { "aria-label": "Its project", className: "button quiet", lead: <Folder /> })}
      value={`${value ?? ""}`}
      choices={choices}
      onChange={(id) => onChange(id ? Number(id) : null)}
    />
  );
}
