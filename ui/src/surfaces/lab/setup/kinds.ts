// Each kind of check, and the fields of its form.

import type { CheckKind } from "../../../api/bindings";
import type { TextKey } from "./draft";

type Entry = { key: TextKey; label: string; placeholder?: string; help?: string; type?: "number"; rows?: number };

type Kind = {
  label: string;
  /** A new one's. */
  name: string;
  /** When it passes. With a second, it can be turned round. */
  passes: [string, string?];
  needsAgent?: boolean;
  hasArguments?: boolean;
  fields: Entry[];
};

const REGEX = "A regular expression. (?i) ignores case.";
const TOOL = "Its name, in which * stands for any text.";

export const KINDS: Record<CheckKind, Kind> = {
  text_matches: {
    label: "Text matches",
    name: "matches",
    passes: ["The answer matches", "The answer does not match"],
    fields: [{ key: "pattern", label: "Pattern", placeholder: "(?i)hello", help: REGEX }],
  },
  json_matches: {
    label: "JSON matches",
    name: "is JSON",
    passes: ["The answer’s JSON matches", "The answer’s JSON does not match"],
    fields: [
      { key: "path", label: "Path", placeholder: "items[0].name", help: "Empty for the whole answer." },
      { key: "equals", label: "Equals", help: "Text, or JSON such as 42." },
      { key: "pattern", label: "Or matches", help: "A regular expression." },
    ],
  },
  rubric: {
    label: "Rubric",
    name: "good answer",
    passes: ["A model grades it well enough"],
    fields: [{ key: "rubric", label: "Rubric", placeholder: "What a good answer does", rows: 2 }],
  },
  asked_user: {
    label: "Asked the user",
    name: "asks first",
    passes: ["The model asks a question", "The model asks no such question"],
    fields: [{ key: "pattern", label: "The question matches", placeholder: "Any question", help: REGEX }],
  },
  triggered: {
    label: "Triggered",
    name: "triggers",
    passes: ["The agent loads the skill", "The agent does not load the skill"],
    needsAgent: true,
    fields: [],
  },
  tool_called: {
    label: "Tool called",
    name: "calls the tool",
    passes: ["The agent makes this call", "The agent does not make this call"],
    needsAgent: true,
    hasArguments: true,
    fields: [{ key: "tool", label: "Tool", placeholder: "*create_issue", help: TOOL }],
  },
  no_tool_called: {
    label: "No tool called",
    name: "calls nothing",
    passes: ["The agent makes no such call"],
    needsAgent: true,
    hasArguments: true,
    fields: [{ key: "tool", label: "Tool", placeholder: "Any tool", help: TOOL }],
  },
  max_cost: {
    label: "Cost limit",
    name: "cheap",
    passes: ["A run costs no more than this"],
    fields: [{ key: "dollars", label: "Dollars", placeholder: "0.05", type: "number" }],
  },
  max_time: {
    label: "Time limit",
    name: "quick",
    passes: ["A run takes no longer than this"],
    fields: [{ key: "seconds", label: "Seconds", placeholder: "30", type: "number" }],
  },
};
