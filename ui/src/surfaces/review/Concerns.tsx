// Whatever the person should weigh, in one line beside the decision. Each leads to its section of the findings.

import { flushSync } from "react-dom";
import type { AppChange, ExampleState, Review } from "../../api/bindings";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";
import { isLeftOut } from "../plans/words";

export function Concerns({
  review: { comparison, impact, failures, pages },
  change,
  onShow,
}: {
  review: Review;
  change: AppChange | null;
  onShow: () => void;
}) {
  // A draft that does not run has its problems first, and nothing else is known of it.
  if (pages.length === 0) return null;
  const some = (count: number, noun: string, were = "") => count > 0 && `${counted(count, noun)} ${were}`.trim();
  const examples = (state: ExampleState) =>
    some(comparison.examples.filter((example) => example.state === state).length, "example", state);
  const all: [text: string | false, within: string][] = [
    [some(failures.length, "failure", comparison.first ? "" : "on your data"), ".problem"],
    [some(change?.plan?.steps.filter(isLeftOut).length ?? 0, "step", "left out"), ".cautions"],
    [some(change?.notDone.length ?? 0, "thing", "not done"), ".cautions"],
    [!!change?.readWeb && "The web was read", ".cautions"],
    [
      comparison.evidence === "unproven" && !comparison.first && !comparison.onlyByHand && "No example proves it",
      ".summaries",
    ],
    [impact.loss !== null && "Data is lost or overwritten", ".loss"],
    [some(comparison.capabilities.length, comparison.first ? "permission" : "new permission"), ".asked-list"],
    [some(comparison.unprovenConversions.length, "unproven conversion"), ".conversion"],
    [some(comparison.gone.length, "part", "removed"), ".parts.warn"],
    [examples("removed"), ".examples"],
    [examples("changed"), ".examples"],
  ];
  const concerns = all.filter(([text]) => text);
  if (concerns.length === 0) return null;
  const show = (within: string) => {
    flushSync(onShow);
    document.querySelector(`.review-findings section:is(${within}, :has(${within}))`)?.scrollIntoView();
  };
  return (
    <div className="line wrap concerns">
      <span className="faint">Before you activate</span>
      {concerns.map(([text, within]) => (
        <button key={`${text}`} type="button" onClick={() => show(within)}>
          <Status is="warn">{text}</Status>
        </button>
      ))}
    </div>
  );
}
