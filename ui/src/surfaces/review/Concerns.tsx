// Whatever the person should weigh, in one line beside the decision. Each leads to its section of the findings.

import { flushSync } from "react-dom";
import type { ExampleState, Review } from "../../api/bindings";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";

export function Concerns({
  review: { comparison, impact, failures, pages },
  onShow,
}: {
  review: Review;
  onShow: () => void;
}) {
  // A draft that does not run has its problems first, and nothing else is known of it.
  if (pages.length === 0) return null;
  const some = (count: number, noun: string, were = "") => count > 0 && `${counted(count, noun)} ${were}`.trim();
  const examples = (state: ExampleState) =>
    some(comparison.examples.filter((example) => example.state === state).length, "example", state);
  const all: [text: string | false, within: string][] = [
    [some(failures.length, "failure", "on your data"), ".problem"],
    [comparison.evidence === "unproven" && !comparison.onlyByHand && "No example proves it", ".summaries"],
    [impact.loss !== null && "Data is lost or overwritten", ".loss"],
    [some(comparison.capabilities.length, "new permission"), ".asked-list"],
    [some(comparison.unprovenConversions.length, "unproven conversion"), ".conversion"],
    [some(comparison.gone.length, "part", "removed"), ".parts.warn"],
    [examples("removed"), ".examples"],
    [examples("changed"), ".examples"],
  ];
  const concerns = all.filter(([text]) => text);
  if (concerns.length === 0) return null;
  const show = (within: string) => {
    flushSync(onShow);
    document.querySelector(`.review-findings section:has(${within})`)?.scrollIntoView();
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
