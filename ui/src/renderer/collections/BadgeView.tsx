// A badge that stands by itself.

import type { BadgeNode } from "../../api/bindings";
import { Chip } from "./marks";

export function BadgeView({ node }: { node: BadgeNode }) {
  return <Chip text={node.text} tone={node.tone} />;
}
