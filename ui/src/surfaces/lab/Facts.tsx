// How an experiment is set up, in a line. Each fact opens its part of Set up.

import type { ExperimentSetup, ExperimentSummary } from "../../api/bindings";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { ProjectBadge } from "../inbox/projects";
import { openSetUp, type SetUpPart } from "./query";
import { ARTIFACTS, MODES } from "./words";

export function Facts({ summary, setup }: { summary: ExperimentSummary; setup: ExperimentSetup }) {
  const facts: [SetUpPart, string][] = [
    ["models", `${ARTIFACTS[setup.artifact].label}, ${MODES[setup.mode].toLowerCase()} mode`],
    ["models", CLASSIFICATIONS[setup.classification].label],
    ["models", counted(setup.models.length, "model")],
    ["inputs", counted(setup.inputs.length, "input")],
    ["checks", counted(summary.checks, "check")],
    ["models", counted(setup.repeats, "repeat")],
  ];
  if (setup.standIns.length > 0) facts.push(["tools", counted(setup.standIns.length, "stand-in")]);
  return (
    <div className="grow experiment-facts">
      {facts.map(([part, fact], index) => (
        <button key={index} type="button" className="faint" onClick={() => openSetUp(part)}>
          {fact}
        </button>
      ))}
      <ProjectBadge project={summary.project} />
    </div>
  );
}
