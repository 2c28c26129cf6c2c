// Components only name themselves and their props. The host gives them their data and meaning.
import type * as Sdk from "../whittle";

type Props = Record<string, unknown>;

const flatten = (children: unknown): unknown[] =>
  [children].flat(Infinity).filter((child) => child !== null && child !== undefined && typeof child !== "boolean");

/** Loose text between components becomes a `Text`. */
export function elements(children: unknown): unknown[] {
  const found: unknown[] = [];
  let loose = "";
  for (const child of [...flatten(children), null]) {
    if (typeof child !== "object") {
      loose += String(child);
      continue;
    }
    if (loose.trim()) found.push({ type: "Text", props: { text: loose } });
    if (child) found.push(child);
    loose = "";
  }
  return found;
}

function text(type: string, children: unknown): string {
  const parts = flatten(children);
  if (parts.some((part) => typeof part === "object")) {
    throw new TypeError(`${type} holds only text. Put other components beside it, in a Row or Section.`);
  }
  return parts.join("");
}

const leaf = (type: string) => (props: Props) => ({ type, props }) as Sdk.Element;
const container = (type: string) => (props: Props) => leaf(type)({ ...props, children: elements(props.children) });
const worded =
  (type: string) =>
  ({ children, label, ...props }: Props) =>
    leaf(type)({ ...props, text: text(type, label ?? children) });

export const Section = container("Section");
export const Row = container("Row");
export const Tabs = container("Tabs");
export const Tab = container("Tab");
export const Reveal = container("Reveal");
export const Text = worded("Text");
export const Markdown = worded("Markdown");
export const Link = worded("Link");
export const Button = worded("Button");
export const Stat = leaf("Stat");
export const Table = leaf("Table");
/** JSON drops an undefined `row`, and with no `row` the first of the table would show. */
export const Detail = (props: Props) => leaf("Detail")("row" in props ? { ...props, row: props.row ?? null } : props);
export const Form = leaf("Form");
export const Chart = leaf("Chart");
export const List = leaf("List");
export const Cards = leaf("Cards");
export const Board = leaf("Board");
export const Calendar = leaf("Calendar");
export const Checklist = leaf("Checklist");
export const Progress = leaf("Progress");
export const Heatmap = leaf("Heatmap");
export const Pivot = leaf("Pivot");
export const Filter = leaf("Filter");
export const Timer = leaf("Timer");
export const Badge = worded("Badge");
export const Dialog = container("Dialog");
