// What is seldom done to an experiment as a whole.

import { Ellipsis, FileCog, FolderInput, FolderOpen, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ExperimentSummary } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { DropMenu, Item, Submenu } from "../../kit/menus";
import { NameDialog } from "../../kit/NameDialog";
import { closeTab } from "../../shell/navigation";
import { useProjects } from "../inbox/projects";
import { forgetAll } from "./typing";
import { SOURCE } from "./words";

export function ExperimentMenu({ summary, onSource }: { summary: ExperimentSummary; onSource: () => void }) {
  const experiment = summary.id;
  const [doing, setDoing] = useState<"rename" | "remove" | null>(null);
  const close = () => setDoing(null);
  const projects = useProjects();
  const rename = useCommand("experiment_rename", { says: ({ name }) => `Renamed to ${name}`, showsFailure: true });
  const move = useCommand("experiment_move", { says: "Moved" });
  const reveal = useCommand("experiment_reveal");
  const remove = useCommand("experiment_remove", {
    says: `Removed ${summary.name}`,
    done: () => {
      forgetAll(experiment);
      closeTab({ at: "experiment", experiment }, { at: "lab" });
    },
  });
  return (
    <>
      <DropMenu trigger={<IconButton label="More for the experiment" icon={Ellipsis} />}>
        <Item icon={Pencil} onSelect={() => setDoing("rename")}>
          Rename…
        </Item>
        {projects.length > 0 && (
          <Submenu icon={FolderInput} label="Move to">
            {[{ id: null, name: "General" }, ...projects].map(({ id, name }) => (
              <Item key={id} chosen={id === summary.project} onSelect={() => move.mutate({ experiment, project: id })}>
                {name}
              </Item>
            ))}
          </Submenu>
        )}
        <Item icon={FileCog} onSelect={onSource}>
          Edit {SOURCE}
        </Item>
        <Item icon={FolderOpen} onSelect={() => reveal.mutate({ experiment })}>
          Show its folder
        </Item>
        <Item icon={Trash2} onSelect={() => setDoing("remove")}>
          Remove…
        </Item>
      </DropMenu>
      {doing === "rename" && (
        <NameDialog
          title="Rename the experiment"
          verb="Rename"
          initial={summary.name}
          help="Its folder is renamed too."
          onSave={(name) => rename.mutateAsync({ experiment, name })}
          onClose={close}
        />
      )}
      {doing === "remove" && (
        <Confirm
          title={`Remove ${summary.name}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ experiment })}
          onClose={close}
        >
          Its variants, fixtures and results are deleted for good. What you have promoted stays.
        </Confirm>
      )}
    </>
  );
}
