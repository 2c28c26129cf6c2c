import type { TimerNode } from "../../api/bindings";

export function TimerView({ node }: { node: TimerNode }) {
  return <p>{node.id}</p>;
}
