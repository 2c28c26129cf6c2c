// Opening a project in the person's editor or terminal, and choosing which.

import { Code, SquareTerminal } from "lucide-react";
import type { ProjectOpener } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Item, Submenu } from "../../kit/menus";
import { useFromDisk } from "./fresh";

export const useOpen = () => useCommand("project_open", { says: (name) => `Opened in ${name}` });

export function ChooseOpener({ opener }: { opener: ProjectOpener }) {
  const { data, error } = useFromDisk("project_opener", { opener });
  const choose = useCommand("project_opener_choose", { says: (_, { name }) => `${name} is now your ${opener}` });
  const own = data?.chosen && !data.installed.includes(data.chosen) ? data.chosen : undefined;
  const [icon, label] = opener === "editor" ? [Code, "Choose the editor"] : [SquareTerminal, "Choose the terminal"];
  return (
    <Submenu icon={icon} label={label}>
      {own && (
        <Item chosen onSelect={() => {}}>
          <code>{own}</code>
        </Item>
      )}
      {data?.installed.map((name) => (
        <Item key={name} chosen={name === data.chosen} onSelect={() => choose.mutate({ opener, name })}>
          {name}
        </Item>
      ))}
      <p className="list-note">
        {error?.message ??
          `${data?.chosen ? "For any other, set" : "None was found. Set"} “${opener}” under [projects] in config.toml.`}
      </p>
    </Submenu>
  );
}
