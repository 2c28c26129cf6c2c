// Making a project: a directory, its domain and perhaps a repository.

import { type FormEvent, useState } from "react";
import type { Project, ProjectDomain, ProjectFolder } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, Select, SelectField, TextField } from "../../kit/fields";
import { go } from "../../shell/navigation";
import { AddFolder } from "./Folders";
import { domainChoices, WORK_MEANS } from "./words";

export function NewProject({ folders, onClose }: { folders: ProjectFolder[]; onClose: () => void }) {
  const [name, setName] = useState("");
  const [domain, setDomain] = useState<ProjectDomain | "">("");
  const [git, setGit] = useState(true);
  const [chosen, choose] = useState("");
  const folder = folders.find(({ id }) => `${id}` === chosen) ?? folders.find(({ fault }) => !fault) ?? folders[0];
  const done = ({ id }: Project) => go({ at: "project", project: id });
  const create = useCommand("project_new", { says: ({ name }) => `Made ${name}`, done, showsFailure: true });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (folder) create.mutate({ folder: folder.id, name, domain: domain || null, git });
  };
  return (
    <Dialog title="New project" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <TextField
          label="Name"
          failure={create.error?.message}
          placeholder="garden-planner"
          spellCheck={false}
          value={name}
          onChange={setName}
        />
        <Field label="In the folder">
          {(control) =>
            folder ? (
              <Select
                {...control}
                value={`${folder.id}`}
                choices={folders.map(({ id, path }) => ({ value: `${id}`, label: path }))}
                onChange={choose}
              />
            ) : (
              <AddFolder>Choose where projects go</AddFolder>
            )
          }
        </Field>
        <SelectField
          label="Domain"
          help={(domain || folder?.domain) === "work" && WORK_MEANS}
          value={domain}
          choices={domainChoices(folder?.domain)}
          onChange={setDomain}
        />
        <label className="line">
          <input type="checkbox" checked={git} onChange={(event) => setGit(event.target.checked)} />
          Make it a git repository
        </label>
        <DialogFoot onCancel={onClose} disabled={!name.trim() || !folder} busy={create.isPending}>
          Create
        </DialogFoot>
      </form>
    </Dialog>
  );
}
