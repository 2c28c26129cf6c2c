// What a workflow does, in words: what the person agrees to by pressing Run.

import type { AppField, Effect, Workflow, WorkflowStep } from "../../api/bindings";
import { counted, humanise } from "../../kit/words";
import { conditionInWords, fixedValue, inWords } from "./sources";
import { useFields } from "./useFields";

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
              <Values step={step} />
              {rules(step) && <p className="faint">{rules(step)}</p>}
            </div>
            {effect && <span className="badge">{EFFECTS[effect]}</span>}
          </li>
        );
      })}
    </ol>
  );
}

function Values({ step }: { step: WorkflowStep }) {
  const { data: fields = [] } = useFields(step, step.input);
  return (
    <p className="line wrap step-values soft">
      {Object.entries(step.input).map(([name, source]) => {
        const of = fields.find(({ field }) => field.name === name);
        const isFixed = (fixedValue(source) ?? null) !== null;
        return (
          <span key={name}>
            <span className="faint">{of?.field.label ?? humanise(name)}:</span>{" "}
            {of && isFixed ? held(of) : inWords(source)}
          </span>
        );
      })}
    </p>
  );
}

/** A fixed value as its field shows it: a row by its name, and an amount in whole units. */
function held({ field: { kind, initial, chosen }, currency }: AppField): string {
  if (chosen.length > 0) return chosen.map(({ label }) => label).join(", ");
  if (kind === "boolean") return initial === "true" ? "Yes" : "No";
  const text = [initial].flat().join(", ");
  return kind === "money" ? `${text} ${currency}` : text;
}
