// How the Lab's names are put to the person.

import { Hammer, type LucideIcon, Radar, Scale, ScrollText, TextQuote } from "lucide-react";
import type { ArtifactKind, ExperimentMode } from "../../api/bindings";

export const ARTIFACTS: Record<ArtifactKind, { label: string; icon: LucideIcon; hint: string }> = {
  skill: { label: "Skill", icon: ScrollText, hint: "The whole SKILL.md, with its name and description" },
  pattern: { label: "Pattern", icon: TextQuote, hint: "The instructions that the model is given before each input" },
  rule: { label: "Rule", icon: Scale, hint: "The rule that the model should always follow" },
  bot_focus: { label: "Bot focus", icon: Radar, hint: "What is worth interrupting you for, and what is not" },
  engineer: { label: "Engineer’s instructions", icon: Hammer, hint: "What the engineer should also keep in mind" },
};

export const ARTIFACT_CHOICES = Object.entries(ARTIFACTS).map(([value, { label }]) => ({
  value: value as ArtifactKind,
  label,
}));

export const MODES: Record<ExperimentMode, string> = { prompt: "Prompt", agent: "Agent" };

export const MODE_MEANINGS: Record<ExperimentMode, string> = {
  prompt: "One direct call, with the variant as its instructions.",
  agent: "An agent loop. It shows whether a skill triggers, and which tools are called.",
};

export const SOURCE = "experiment.toml";
