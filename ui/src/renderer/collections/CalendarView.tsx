import type { CalendarNode } from "../../api/bindings";

export function CalendarView({ node }: { node: CalendarNode }) {
  return <p>{node.id}</p>;
}
