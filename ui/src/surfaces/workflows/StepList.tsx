// What a workflow does, in words: what the person agrees to by pressing Run.

import type { Effect, Workflow, WorkflowStep } from "../../api/bindings";
import { counted, humanise } from "../../kit/words";
import { conditionInWords, inWords } from "./sources";

const EFFECTS: Record<Effect, string> = { read: "Reads", write: "Writes", external: "Reaches out" };

function rules({ skip, retries, failure }: WorkflowStep): string {
  const again = retries > 0 && `Tried again up to ${counted(retries, "time")}.`;
  const onward = failure === "continue" && "If it fails, the rest still run.";
  return [skip && conditionInWords(skip), again, onward].filter(Boolean).join(" ");
}

export function StepList({ workflow: { definition, about } }: { workflow: Workflow }) {
  return (
    <ol className="rows workflow-steps" aria-label="Steps">
      {definition.steps.map((step, at) => {
        const { description, appName, effect } = about[at] ?? {};
        return (
          <li key={step.name}>
            <span className="step-number">{at + 1}</span>
            <div className="grow">
              <p>
                {description} <span className="faint">· {appName} · </span>
                <span className="faint mono">{step.name}</span>
              </p>
              <p className="line wrap step-values soft">
                {Object.entries(step.input).map(([name, source]) => (
                  <span key={name}>
                    <span className="faint">{humanise(name)}</span> {inWords(source)}
                  </span>
                ))}
              </p>
              {rules(step) && <p className="faint">{rules(step)}</p>}
            </div>
            {effect && <span className="badge">{EFFECTS[effect]}</span>}
          </li>
        );
      })}
    </ol>
  );
}
