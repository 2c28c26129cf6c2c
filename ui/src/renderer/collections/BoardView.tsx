import type { BoardNode } from "../../api/bindings";

export function BoardView({ node }: { node: BoardNode }) {
  return <p>{node.id}</p>;
}
