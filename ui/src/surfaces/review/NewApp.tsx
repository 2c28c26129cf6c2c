// The findings on an app that has never been live. It has no data to lose, and its spec says what it should do.

import type { BuildId, Review } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { humanise } from "../../kit/words";
import { AskedList } from "../apps/permissions/Asked";
import { Criteria } from "../build/Progress";
import { isLeftOut } from "../plans/words";

type Props = { build: BuildId; review: Review; told: React.ReactNode };

/** `told` is what was asked for and done. */
export function NewApp({ build, review: { comparison }, told }: Props) {
  const { capabilities, schedules, examples } = comparison;
  return (
    <Answered query={useAnswer("build", { build })}>
      {({ spec, criteria, plan }) => (
        <>
          <Section title="What it does" about={spec?.purpose}>
            {told}
          </Section>
          <Section title="Capabilities" actions={capabilities.length === 0 && <span className="soft">None</span>}>
            {capabilities.length > 0 && (
              <>
                <AskedList capabilities={capabilities} />
                <p className="faint">Activating grants these, as the spec said. The preview reaches nothing outside.</p>
              </>
            )}
            {schedules.map((words) => (
              <p key={words} className="soft">
                {humanise(words)}. It is off until you turn it on.
              </p>
            ))}
          </Section>
          <Criteria
            criteria={criteria}
            working={false}
            leftOut={plan?.steps.filter(isLeftOut).flatMap((step) => step.criteria.map(({ number }) => number))}
          />
          <Section
            title="Examples"
            actions={
              <span className="faint">{`${examples.filter(({ passes }) => passes).length} of ${examples.length} pass`}</span>
            }
          >
            <ul className="card rows examples">
              {examples.map(({ name, passes, after }) => (
                <li key={name}>
                  <details className="folded">
                    <summary>
                      {!passes && <Status is="fail">Fails:</Status>} {name}
                    </summary>
                    <pre>{after}</pre>
                  </details>
                </li>
              ))}
            </ul>
          </Section>
        </>
      )}
    </Answered>
  );
}
