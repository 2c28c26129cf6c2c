import type { HeatmapNode } from "../../api/bindings";

export function HeatmapView({ node }: { node: HeatmapNode }) {
  return <p>{node.id}</p>;
}
