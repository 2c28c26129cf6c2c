// How a plan and its steps are put to the person.

import type { Effect, ModelTier, OpenPlan, Plan, PlanStep, StepId, StepState, Usage } from "../../api/bindings";
import type { StatusName } from "../../kit/Status";
import { counted, listed } from "../../kit/words";
import { DOLLAR, dollars, tokens } from "../costs/money";

export const TIERS: Record<ModelTier, string> = { light: "Light", standard: "Standard", deep: "Deep" };

export const EFFECTS: Record<Effect, string> = { read: "reads", write: "writes", external: "reaches out" };

const STATES: Record<StepState, [StatusName, string]> = {
  waiting: ["not_run", "Waiting"],
  running: ["running", "Running"],
  done: ["ok", "Done"],
  failed: ["fail", "Fell short"],
  reverted: ["warn", "Left out"],
  skipped: ["off", "Skipped"],
};

export const isLeftOut = ({ state }: PlanStep) => state === "reverted" || state === "skipped";
export const isSettled = (step: PlanStep) => step.state === "done" || isLeftOut(step);

/** A step's place, from 1. */
export const numberOf = ({ steps }: Plan, id: StepId) => steps.findIndex((step) => step.id === id) + 1;

export function stateOf(step: PlanStep, { plan, working }: OpenPlan): [StatusName, string] {
  if (plan.stop?.step === step.id && plan.stop.changed.length > 0) return ["needs_you", "Needs you"];
  return step.state === "running" && !working ? ["off", "Paused"] : STATES[step.state];
}

export function standingOf({ plan, asking }: OpenPlan): [StatusName, string] {
  if (plan.state === "proposed") return ["needs_you", asking ? "Has a question" : "Ready to start"];
  if (plan.state === "stopped") return [plan.stop ? "needs_you" : "off", "Stopped"];
  return plan.state === "running" ? ["running", "Running"] : ["ok", "Finished"];
}

export function progressOf({ state, steps }: Plan): string {
  if (state === "proposed") return counted(steps.length, "step");
  const [done, leftOut] = [steps.filter((step) => step.state === "done").length, steps.filter(isLeftOut).length];
  return `${done} of ${counted(steps.length, "step")} done${leftOut > 0 ? `, ${leftOut} left out` : ""}`;
}

/** Nothing, until a model has been called. */
export function spent({ modelCalls, inputTokens, outputTokens, costMicros }: Usage): string {
  if (modelCalls === 0) return "";
  const money = costMicros ? `, ${dollars((costMicros * DOLLAR) / 1e6)}` : "";
  return `${counted(modelCalls, "call")}, ${tokens(inputTokens + outputTokens)} tokens${money}`;
}

/** "step 2", or "steps 1, 2 and 4". */
export function stepsInWords(plan: Plan, ids: StepId[]): string {
  const numbers = ids.map((id) => numberOf(plan, id)).sort((a, b) => a - b);
  return `step${ids.length === 1 ? "" : "s"} ${listed(numbers.map(String))}`;
}

/** The steps that need this one, at any remove. */
export function dependantsOf({ steps }: Plan, id: StepId): StepId[] {
  const found = [id];
  for (const step of steps) if (step.dependsOn.some((needed) => found.includes(needed))) found.push(step.id);
  return found.slice(1);
}
