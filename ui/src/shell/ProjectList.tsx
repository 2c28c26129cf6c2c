// The selector's open list.

import { Command } from "cmdk";
import { useState } from "react";
import type { ProjectName } from "../api/bindings";
import { Floating, Option, Options, SearchList } from "../kit/Picker";
import { hasWords } from "../kit/search";
import { humanise } from "../kit/words";
import { selectProject } from "./navigation";

type Props = { anchor: HTMLElement; names: ProjectName[]; chosen?: number; onClose: () => void };

export function ProjectList({ anchor, names, chosen, onClose }: Props) {
  const [search, setSearch] = useState("");
  const found = [{ id: undefined, name: "All projects", domain: null }, ...names].filter(({ name, domain }) =>
    hasWords(`${name} ${domain ?? ""}`, search),
  );
  const pick = (id?: number) => {
    onClose();
    selectProject(id ?? null);
  };
  return (
    <Floating anchor={anchor} label="Projects" onClose={onClose}>
      <SearchList label="Find a project" search={search} onSearch={setSearch} current={`${chosen}`}>
        <Options>
          {found.map(({ id, name, domain }) => (
            <Option
              key={id ?? "all"}
              value={`${id}`}
              chosen={id === chosen}
              note={humanise(domain ?? "")}
              onPick={() => pick(id)}
            >
              {name}
            </Option>
          ))}
        </Options>
        <Command.Empty>No project has that name.</Command.Empty>
      </SearchList>
    </Floating>
  );
}
