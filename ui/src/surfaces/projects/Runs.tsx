// A project's latest runs.

import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { address } from "../../shell/place";
import { scope } from "../../shell/scope";
import { KINDS, Outcome, useAppNames } from "../traces/words";

export function Runs({ project }: { project: number }) {
  const query = useAnswer("traces", { filter: { project, problems: false }, limit: 5 });
  const { titleOfRun } = useAppNames();
  const all = !!query.data?.runs.length && (
    <a className="link faint" href={address({ at: "traces" })} onClick={() => scope.set(project)}>
      All its runs
    </a>
  );
  return (
    <Section title="Runs" actions={all}>
      <Answered query={query}>
        {({ runs }) => (
          <div className="card repo-card repo-list">
            {runs.length === 0 && <p className="soft repo-note">Nothing has run for this project.</p>}
            {runs.map((run) => {
              const { label, icon: Icon } = KINDS[run.kind];
              return (
                <a key={run.id} className="repo-row" href={address({ at: "traces", run: run.id })} title={label}>
                  <Icon />
                  <span className="grow clip">{titleOfRun(run)}</span>
                  <Outcome run={run} />
                </a>
              );
            })}
          </div>
        )}
      </Answered>
    </Section>
  );
}
