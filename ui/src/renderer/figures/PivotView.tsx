import type { PivotNode } from "../../api/bindings";

export function PivotView({ node }: { node: PivotNode }) {
  return <p>{node.id}</p>;
}
