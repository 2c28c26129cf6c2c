// A new experiment: a blank one, or a copy of something that is in use.

import { type FormEvent, useState } from "react";
import type { ArtifactKind, Classification } from "../../api/bindings";
import type { Args } from "../../api/command";
import { useAnswer, useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { ClassificationField, Field, SelectField, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { go } from "../../shell/navigation";
import { ProjectSelect, useProjects } from "../inbox/projects";
import { useOpenInLab } from "./promote/opening";
import { ARTIFACT_CHOICES } from "./words";

type Original = { value: string; label: string; source: Args<"lab_open">["source"] };

function useOriginals(artifact: ArtifactKind, project: number | null): Original[] {
  const skills = useAnswer("skills", { project }).data ?? [];
  const bots = useAnswer("bots", {}).data ?? [];
  if (artifact === "skill")
    return skills.map(({ id, name, scope }) => ({
      value: `skill ${id}`,
      label: `${name} (${scope})`,
      source: { kind: "skill", skill: id },
    }));
  if (artifact === "bot_focus")
    return bots.map(({ id, name }) => ({ value: `bot ${id}`, label: name, source: { kind: "bot", bot: id } }));
  return artifact === "engineer"
    ? [{ value: "engineer", label: "Those in use now", source: { kind: "engineer" } }]
    : [];
}

export function NewExperiment({ project: selected, onClose }: { project: number | null; onClose: () => void }) {
  const [name, setName] = useState("");
  const [artifact, setArtifact] = useState<ArtifactKind>("pattern");
  const [from, setFrom] = useState("");
  const [project, setProject] = useState(selected);
  const [classification, setClassification] = useState<Classification>("internal");
  const hasProjects = useProjects().length > 0;
  const originals = useOriginals(artifact, selected);
  const original = originals.find(({ value }) => value === from);
  const open = useOpenInLab();
  const create = useCommand("experiment_create", {
    says: (made) => `Made ${made.name}`,
    showsFailure: true,
    done: ({ id }) => {
      onClose();
      go({ at: "experiment", experiment: id });
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (original) open.mutateAsync({ source: original.source }).then(onClose, () => {});
    else create.mutate({ name, artifact, mode: null, text: null, project, classification });
  };
  const failure = original ? null : create.error;
  return (
    <Dialog title="New experiment" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <TextField
          label="Name"
          failure={failure?.field === "name" ? failure.message : undefined}
          placeholder={original?.label ?? "commit-messages"}
          spellCheck={false}
          disabled={!!original}
          value={original ? "" : name}
          onChange={setName}
        />
        <SelectField
          label="What to test"
          help={artifact === "pattern" && "A pattern is any prompt that you use again."}
          value={artifact}
          choices={ARTIFACT_CHOICES}
          onChange={setArtifact}
        />
        {originals.length > 0 && (
          <SelectField
            label="Start from"
            help={original && "The Lab works on a copy, and leaves the original alone."}
            value={original ? from : ""}
            choices={[{ value: "", label: "A blank page" }, ...originals]}
            onChange={setFrom}
          />
        )}
        {!original && hasProjects && (
          <Field label="Project" help={project === null && "It is general, and is listed in every project."}>
            {(control) => <ProjectSelect {...control} value={project} onChange={setProject} />}
          </Field>
        )}
        {!original && <ClassificationField value={classification} onChange={setClassification} />}
        {failure && failure.field !== "name" && <Notice is="fail">{failure.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={create.isPending || open.isPending}>
          {original ? "Open in the Lab" : "Create"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
