// The Lab: every experiment, or the way to a first one.

import "./lab.css";
import { FlaskConical, Plus, ScrollText } from "lucide-react";
import { useState } from "react";
import type { ExperimentSummary } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { GradualRows } from "../../kit/gradual";
import { Heading, Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { Answered, Empty } from "../../kit/states";
import { useStore } from "../../kit/store";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";
import { useScope } from "../../shell/scope";
import { useProjects } from "../inbox/projects";
import { adding } from "./commands";
import { NewExperiment } from "./NewExperiment";
import { useOpenInLab } from "./promote/opening";
import { useExperiments, useFreshFiles } from "./useExperiments";
import { ARTIFACTS, MODES } from "./words";

/** More than these get a filter. */
const FEW = 8;
const SKILLS_OFFERED = 4;

export function Lab() {
  const query = useExperiments();
  useFreshFiles();
  const project = useScope() ?? null;
  const isAdding = useStore(adding);
  const [search, setSearch] = useState("");
  const count = query.data?.length ?? 0;
  const add = (
    <Button look="primary" icon={Plus} shortcut="n" onClick={() => adding.set(true)}>
      New experiment
    </Button>
  );
  const actions = (
    <>
      {(search || count > FEW) && (
        <input
          className="input lab-filter"
          aria-label="Filter experiments"
          placeholder="Filter"
          data-shortcut="/"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {count > 0 && add}
    </>
  );
  return (
    <div className="screen">
      <Heading title="Lab" about="Find out which skill, prompt or model really works." actions={actions} />
      <Answered query={query}>
        {(all) =>
          all.length > 0 ? (
            <Rows
              experiments={all.filter(({ name, artifact }) => hasWords(`${name} ${ARTIFACTS[artifact].label}`, search))}
            />
          ) : (
            <div className="card lab-empty">
              <Empty icon={FlaskConical} title="No experiments yet.">
                <p className="faint">
                  An experiment tries variants of a skill or a prompt on the same inputs, and checks each answer.
                </p>
                {add}
              </Empty>
            </div>
          )
        }
      </Answered>
      {query.data?.length === 0 && <FromSkill project={project} />}
      {isAdding && <NewExperiment project={project} onClose={() => adding.set(false)} />}
    </div>
  );
}

function Rows({ experiments }: { experiments: ExperimentSummary[] }) {
  const projects = useProjects();
  if (experiments.length === 0)
    return (
      <div className="card">
        <Empty icon={FlaskConical} title="No experiment matches." />
      </div>
    );
  return (
    <GradualRows name="experiments" as="div" className="lab-rows">
      {experiments.map(({ id, name, artifact, mode, project, variants, models, inputs, problem }) => {
        const { label, icon: Icon } = ARTIFACTS[artifact];
        const size = [counted(variants, "variant"), counted(models, "model"), counted(inputs, "input")].join(" × ");
        const owner = projects.find(({ id }) => id === project);
        return (
          <a key={id} href={address({ at: "experiment", experiment: id })}>
            <span className="tile">
              <Icon />
            </span>
            <span className="grow">
              <strong className="clip">{name}</strong>
              <span className="clip faint">
                {problem?.message ?? `${label}, ${MODES[mode].toLowerCase()} mode · ${size}`}
              </span>
            </span>
            {problem && <Status is="fail">Cannot run</Status>}
            {owner && <span className="badge clip">{owner.name}</span>}
          </a>
        );
      })}
    </GradualRows>
  );
}

function FromSkill({ project }: { project: number | null }) {
  const skills = useAnswer("skills", { project }).data ?? [];
  const open = useOpenInLab();
  if (skills.length === 0) return null;
  const all = skills.length > SKILLS_OFFERED && (
    <a className="button" href={address({ at: "tools" })}>
      All {skills.length} skills
    </a>
  );
  return (
    <Section title="Or start from a skill" about="The Lab works on a copy." actions={all}>
      <div className="card rows lab-rows">
        {skills.slice(0, SKILLS_OFFERED).map(({ id, name, description, scope }) => (
          <button key={id} type="button" onClick={() => open.mutate({ source: { kind: "skill", skill: id } })}>
            <span className="tile">
              <ScrollText />
            </span>
            <span className="grow">
              <strong className="clip">{name}</strong>
              <span className="clip faint">{description}</span>
            </span>
            <span className="badge clip">{scope}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}
