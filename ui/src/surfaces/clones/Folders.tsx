// The folders that clones are looked for in.

import { FolderGit2, FolderPlus, X } from "lucide-react";
import { useState } from "react";
import type { CloneFolder } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";

export function AddFolder({ look }: { look?: "primary" }) {
  const add = useCommand("clone_folder_add", {
    done: (folder) => folder && toast(folder.clones ? "ok" : "info", `Found ${counted(folder.clones, "clone")}`),
  });
  return (
    <Button look={look} icon={FolderPlus} busy={add.isPending} onClick={() => add.mutate({ path: null })}>
      Add a folder of clones
    </Button>
  );
}

export function NoClones({ look }: { look?: "primary" }) {
  return (
    <div className="card">
      <Empty icon={FolderGit2} title="No cloned repositories yet.">
        <p className="faint">
          Choose the folder that you clone into. Nothing in it is run, or indexed unless you accept it.
        </p>
        <AddFolder look={look} />
      </Empty>
    </div>
  );
}

export function Folders() {
  const folders = useAnswer("clone_folders", {}).data;
  const [leaving, setLeaving] = useState<CloneFolder>();
  const remove = useCommand("clone_folder_remove", { says: "Folder removed" });
  if (!folders?.length) return null;
  return (
    <Section title="Folders">
      <div className="card rows clone-folders">
        {folders.map((folder) => (
          <div key={folder.id}>
            <p className="grow clip mono" title={folder.path}>
              {folder.path}
            </p>
            <span className="faint">{counted(folder.clones, "clone")}</span>
            <IconButton icon={X} label={`Remove ${folder.path}`} onClick={() => setLeaving(folder)} />
          </div>
        ))}
      </div>
      {leaving && (
        <Confirm
          title="Remove this folder?"
          verb="Remove the folder"
          danger
          onClose={() => setLeaving(undefined)}
          onConfirm={() => remove.mutate({ folder: leaving.id })}
        >
          The clones in {leaving.path} leave the list and the index. No file is touched.
        </Confirm>
      )}
    </Section>
  );
}
