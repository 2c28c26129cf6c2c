import type { CardsNode } from "../../api/bindings";

export function CardsView({ node }: { node: CardsNode }) {
  return <p>{node.id}</p>;
}
