// The folders whose directories are projects.

import { FolderPlus, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { ProjectFolder } from "../../api/bindings";
import { cache, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import { toast } from "../../kit/toast";
import { domainChoices, folderName } from "./words";

export function AddFolder(button: ComponentProps<typeof Button>) {
  const add = useCommand("project_folder_add", {
    done(folder) {
      if (!folder) return;
      toast("ok", `Added ${folderName(folder.path)}`);
      void cache.invalidateQueries({ queryKey: ["projects_refresh"] });
    },
  });
  return <Button icon={FolderPlus} busy={add.isPending} onClick={() => add.mutate({})} {...button} />;
}

export function Folders({ folders, onClose }: { folders: ProjectFolder[]; onClose: () => void }) {
  const remove = useCommand("project_folder_remove", { says: "Removed. Nothing in it was touched" });
  const setDomain = useCommand("project_folder_domain", { says: "Saved" });
  return (
    <Dialog title="Folders" onClose={onClose}>
      <div className="stack">
        <p className="soft">Each folder inside these is a project. It takes their domain, unless you give it one.</p>
        {folders.length > 0 && (
          <ul className="card rows project-folders">
            {folders.map(({ id: folder, path, domain, fault }) => (
              <li key={folder}>
                <div className="grow">
                  <p className="mono">{path}</p>
                  {fault && <p className="field-failure">{fault}</p>}
                </div>
                <Select
                  aria-label={`Domain of ${path}`}
                  value={domain ?? ""}
                  choices={domainChoices()}
                  onChange={(domain) => setDomain.mutate({ folder, domain: domain || null })}
                />
                <IconButton label={`Stop listing ${path}`} icon={X} onClick={() => remove.mutate({ folder })} />
              </li>
            ))}
          </ul>
        )}
        <div className="dialog-buttons">
          <AddFolder>Add another folder</AddFolder>
          <Button onClick={onClose}>Done</Button>
        </div>
      </div>
    </Dialog>
  );
}
