// Settings → Evaluation: measure a model on the suite, and read past results.

import "../costs/costs.css";
import "./evaluation.css";
import { Gauge } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { Evaluation } from "./Evaluation";
import { Measure } from "./Measure";

export function EvaluationSettings() {
  return (
    <>
      <Measure />
      <Section title="Results">
        <Answered query={useAnswer("evaluations", {})}>
          {(all) =>
            all.length === 0 ? (
              <div className="card">
                <Empty icon={Gauge} title="Nothing is measured yet. One case is a quick first look." />
              </div>
            ) : (
              <ul className="card rows">
                {all.map((listing, place) => (
                  <Evaluation key={listing.id} listing={listing} newest={place === 0} />
                ))}
              </ul>
            )
          }
        </Answered>
      </Section>
    </>
  );
}
