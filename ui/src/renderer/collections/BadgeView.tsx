import type { BadgeNode } from "../../api/bindings";

export function BadgeView({ node }: { node: BadgeNode }) {
  return <p>{node.id}</p>;
}
