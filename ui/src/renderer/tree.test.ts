import { expect, test } from "vitest";
import type { Action, Node } from "../api/bindings";
import { actionsOf, keysOf, secretOf } from "./tree";

const text = (text: string): Node => ({ type: "text", id: null, text, tone: null, large: false });
const stat = (id: string, text = "1"): Node => ({
  type: "stat",
  id,
  label: id,
  value: 1,
  text,
  change: null,
  hint: null,
  tone: null,
});
const row = (...children: Node[]): Node => ({ type: "row", children });

test("a part keeps its key when another appears before it", () => {
  const [before] = keysOf([row(stat("total"))]);
  expect(keysOf([text("Over budget"), row(stat("late")), row(stat("total"))])[2]).toBe(before);
});

test("parts with no id still get keys of their own", () => {
  expect(new Set(keysOf([text("a"), text("a"), row(), row()])).size).toBe(4);
});

test("a reveal holds something else when its words change, but not when a figure does", () => {
  const secret = secretOf([row(text("obrigado"), stat("seen", "1"))]);
  expect(secretOf([row(text("obrigado"), stat("seen", "2"))])).toBe(secret);
  expect(secretOf([row(text("saudade"), stat("seen", "1"))])).not.toBe(secret);
});

test("an action is found however deep it lies", () => {
  const action = { label: "Lend" } as Action;
  const tabs: Node = {
    type: "tabs",
    id: null,
    tabs: [{ label: "Loans", children: [row({ type: "button", id: null, action })] }],
  };
  expect(actionsOf([text("Books"), tabs])).toEqual([action]);
});
