// The Knowledge panel of one build or change: what each of its turns was given, and the repairs that they left.

import "./knowledge.css";
import { Lightbulb } from "lucide-react";
import type { WorkKind } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Answered, Empty } from "../../kit/states";
import { address } from "../../shell/place";
import { Cases } from "./Cases";
import { WriteLesson } from "./LessonDialog";
import { Turns } from "./Turns";

export function Knowledge({ kind, id }: { kind: WorkKind; id: number }) {
  const given = useAnswer("knowledge_turns", { of: [kind, id] });
  const known = useAnswer("knowledge", {});
  return (
    <section className="knowledge-panel stack" aria-label="Knowledge">
      <Answered query={known}>
        {(known) => (
          <Answered query={given}>
            {(turns) => {
              const first = turns.at(-1);
              if (!first) return <Empty icon={Lightbulb} title="What each turn is given shows here once it begins." />;
              const cases = known.cases.filter(({ app, at }) => app === first.app && at >= first.at);
              return (
                <>
                  <Turns turns={turns} known={known} />
                  {cases.length > 0 && (
                    <>
                      <h3>Repairs to learn from</h3>
                      <Cases cases={cases} known={known} />
                    </>
                  )}
                </>
              );
            }}
          </Answered>
        )}
      </Answered>
      <footer className="line wrap">
        <a className="link grow" href={address({ at: "knowledge" })}>
          All lessons{known.data?.on === false && " (off)"}
        </a>
        <WriteLesson />
      </footer>
    </section>
  );
}
