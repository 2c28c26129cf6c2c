// A project's experiments, and the way to a new one.

import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";
import { NewExperiment } from "../lab/NewExperiment";
import { ARTIFACTS } from "../lab/words";

export function Experiments({ project }: { project: number }) {
  return (
    <Section title="Experiments">
      <Answered query={useAnswer("experiments", { project })}>
        {(withGeneral) => {
          const own = withGeneral.filter((experiment) => experiment.project === project);
          return (
            <div className="card repo-card repo-list">
              {own.length === 0 && <p className="soft repo-note">Nothing of this project is in the Lab.</p>}
              {own.map(({ id, name, artifact, variants, problem }) => {
                const { label, icon: Icon } = ARTIFACTS[artifact];
                return (
                  <a key={id} className="repo-row" href={address({ at: "experiment", experiment: id })} title={label}>
                    <Icon />
                    <span className="grow clip">{name}</span>
                    {problem ? <Status is="fail" /> : <span className="faint">{counted(variants, "variant")}</span>}
                  </a>
                );
              })}
            </div>
          );
        }}
      </Answered>
    </Section>
  );
}

export function NewExperimentButton({ project }: { project: number }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={FlaskConical} data-command="New experiment in this project" onClick={() => setOpen(true)}>
        New experiment
      </Button>
      {open && <NewExperiment project={project} onClose={() => setOpen(false)} />}
    </>
  );
}
