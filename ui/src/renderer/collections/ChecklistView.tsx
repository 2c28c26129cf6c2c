import type { ChecklistNode } from "../../api/bindings";

export function ChecklistView({ node }: { node: ChecklistNode }) {
  return <p>{node.id}</p>;
}
