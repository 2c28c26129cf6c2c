import { expect, test } from "vitest";
import type { WorkflowDefinition } from "../../api/bindings";
import { fixedValue, freeName, inWords, is, rewritten } from "./sources";

test("only what is the same in every run has a fixed value", () => {
  expect(fixedValue({ fields: { tags: ["a"], note: { nothing: true } } })).toEqual({ tags: ["a"], note: null });
  expect(fixedValue(["a", { today: 0 }])).toBeUndefined();
  expect(fixedValue(false)).toBe(false);
});

test("a rewrite reaches joined text and conditions", () => {
  const old = { parameter: "old" };
  const step = { name: "a", app: "a", operation: "a", retries: 0, failure: "stop" } as const;
  const definition: WorkflowDefinition = {
    name: "",
    parameters: [],
    steps: [{ ...step, input: { title: { join: ["Hi ", old] } }, skip: { when: old, is: "equal", value: 0 } }],
  };
  const [changed] = rewritten(definition, (source) => (is(source, "parameter") ? { parameter: "new" } : source)).steps;
  expect(inWords(changed?.input.title ?? "")).toBe("“Hi ” + ‹new›");
  expect(changed?.skip).toEqual({ when: { parameter: "new" }, is: "equal", value: 0 });
});

test("a new name is told apart from those in use", () => {
  expect(freeName("lists.create", [{ name: "lists_create" }])).toBe("lists_create_2");
});
