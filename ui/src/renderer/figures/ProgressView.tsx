import type { ProgressNode } from "../../api/bindings";

export function ProgressView({ node }: { node: ProgressNode }) {
  return <p>{node.id}</p>;
}
