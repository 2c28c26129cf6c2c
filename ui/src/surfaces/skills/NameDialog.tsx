// The name and the scope of a new skill, or of a copy.

import { type FormEvent, useState } from "react";
import type { Skill } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { SelectField, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { useScope } from "../../shell/scope";

const USER = { value: "", label: "User (every project)" };

type Props = { original: Skill | null; onMade: (skill: Skill) => void; onClose: () => void };

export function NameDialog({ original, onMade, onClose }: Props) {
  const projects = useAnswer("project_names", {}).data ?? [];
  const [project, setProject] = useState(useScope() ?? original?.project ?? null);
  const [name, setName] = useState(original ? `${original.name}-copy` : "");
  const [description, setDescription] = useState("");
  const reactions = { says: (made: Skill) => `${made.name} made`, showsFailure: true, done: onMade };
  const create = useCommand("skill_create", reactions);
  const duplicate = useCommand("skill_duplicate", reactions);
  const { error, isPending } = original ? duplicate : create;
  const failureOf = (field: string) => (error?.field === field ? error.message : undefined);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (original) duplicate.mutate({ skill: original.id, name, project });
    else create.mutate({ name, description, project });
  };
  return (
    <Dialog title={original ? `Duplicate ${original.name}` : "New skill"} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <TextField
          label="Name"
          help="Small letters, digits and hyphens."
          failure={failureOf("name")}
          spellCheck={false}
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={setName}
        />
        {!original && (
          <TextField
            label="Description"
            help="What it does, and when an agent should use it."
            failure={failureOf("description")}
            value={description}
            onChange={setDescription}
          />
        )}
        <SelectField
          label="Scope"
          value={`${project ?? ""}`}
          choices={[USER, ...projects.map(({ id, name }) => ({ value: `${id}`, label: name }))]}
          onChange={(value) => setProject(value ? Number(value) : null)}
        />
        {error && !error.field && <Notice is="fail">{error.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={isPending}>
          {original ? "Make the copy" : "Create"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
