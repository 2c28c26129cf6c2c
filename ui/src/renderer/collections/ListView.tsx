import type { ListNode } from "../../api/bindings";

export function ListView({ node }: { node: ListNode }) {
  return <p>{node.id}</p>;
}
