import type { FilterNode } from "../../api/bindings";

export function FilterView({ node }: { node: FilterNode }) {
  return <p>{node.id}</p>;
}
