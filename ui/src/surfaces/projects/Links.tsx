// The apps and connections that belong with a project.

import { Link2, Plug, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Project, ProjectLink } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { IconButton } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Floating, ListNote, Option, Options, SearchList } from "../../kit/Picker";
import { hasWords } from "../../kit/search";
import { address, type Place } from "../../shell/place";

type Linkable = { to: ProjectLink; name: string; icon: ReactNode; place: Place; linked: boolean };

export function LinkedApps({ project }: { project: Project }) {
  const all = (useAnswer("apps", {}).data ?? []).map(
    ({ id, name, icon }): Linkable => ({
      to: { app: id },
      name,
      icon: <AppIcon name={icon} />,
      place: { at: "app", app: id, path: "/" },
      linked: project.apps.includes(id),
    }),
  );
  return <Links project={project.id} title="Apps" add="Link an app" all={all} />;
}

export function LinkedConnections({ project }: { project: Project }) {
  const all = (useAnswer("connections", {}).data ?? []).map(
    ({ id, name }): Linkable => ({
      to: { connection: id },
      name,
      icon: <Plug />,
      place: { at: "connections", connection: id },
      linked: project.connections.some((linked) => linked.id === id),
    }),
  );
  return <Links project={project.id} title="Connections" add="Link a connection" all={all} />;
}

function Links({ project, title, add, all }: { project: number; title: string; add: string; all: Linkable[] }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const [search, setSearch] = useState("");
  const link = useCommand("project_link", { says: (_, { linked }) => (linked ? "Linked" : "Unlinked") });
  const close = () => {
    setAnchor(null);
    setSearch("");
  };
  const turn = ({ to, linked }: Linkable) => {
    close();
    link.mutate({ project, to, linked: !linked });
  };
  const [linked, found] = [all.filter(({ linked }) => linked), all.filter(({ name }) => hasWords(name, search))];
  const kind = title.toLowerCase();
  const button = (
    <IconButton label={add} icon={Link2} onClick={(event) => (anchor ? close() : setAnchor(event.currentTarget))} />
  );
  return (
    <Section title={title} actions={button}>
      <ul className="card repo-card repo-list">
        {linked.length === 0 && <li className="soft repo-note">No {kind} are linked.</li>}
        {linked.map((one) => (
          <li key={address(one.place)} className="repo-row project-link">
            <a className="line grow" href={address(one.place)}>
              {one.icon}
              <span className="clip">{one.name}</span>
            </a>
            <IconButton label={`Unlink ${one.name}`} icon={X} onClick={() => turn(one)} />
          </li>
        ))}
      </ul>
      {anchor && (
        <Floating anchor={anchor} label={add} align="end" onClose={close}>
          <SearchList label={`Find ${kind}`} search={search} onSearch={setSearch}>
            <Options>
              {found.map((one) => (
                <Option
                  key={address(one.place)}
                  value={address(one.place)}
                  chosen={one.linked}
                  onPick={() => turn(one)}
                >
                  {one.name}
                </Option>
              ))}
            </Options>
            {found.length === 0 && (
              <ListNote>{all.length > 0 ? "None has that name." : `You have no ${kind} yet.`}</ListNote>
            )}
          </SearchList>
        </Floating>
      )}
    </Section>
  );
}
