// What the engineer's work leaves for the person to weigh: the web, steps left out, and what it did not do.

import type { AppChange } from "../../api/bindings";
import { Notice } from "../../kit/Status";
import { isLeftOut } from "../plans/words";

export function Cautions({ change: { readWeb, plan, notDone } }: { change: AppChange }) {
  const steps = plan?.steps ?? [];
  if (!readWeb && notDone.length === 0 && !steps.some(isLeftOut)) return null;
  return (
    <section className="stack" aria-label="To weigh">
      {steps.map(
        (step, index) =>
          isLeftOut(step) && (
            <Notice key={step.id} is="warn" word={`Step ${index + 1} left out`}>
              {step.title}. {step.state === "skipped" ? "It needed a step that was left out." : "It fell short."}
            </Notice>
          ),
      )}
      {notDone.map((what) => (
        <Notice key={what} is="warn" word="Not done">
          {what}
        </Notice>
      ))}
      {readWeb && (
        <Notice is="warn" word="Read the web">
          The engineer read the web. A page can mislead a model, so look at what it wrote.
        </Notice>
      )}
    </section>
  );
}
