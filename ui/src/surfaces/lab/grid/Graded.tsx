// The label of a check that rests on a model's opinion.

import type { ModelId } from "../../../api/bindings";

export function Graded({ by }: { by?: ModelId | null }) {
  return (
    by && (
      <span className="badge" title={`${by} gives the score, and Whittle applies the threshold.`}>
        Model-graded
      </span>
    )
  );
}
