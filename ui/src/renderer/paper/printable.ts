// What is left of a page on paper.

import type { Node } from "../../api/bindings";

/** Without what can only be pressed or typed in, and with every tab laid out in turn. */
export function printable(nodes: Node[]): Node[] {
  return nodes.flatMap((node): Node[] => {
    switch (node.type) {
      case "form":
      case "button":
      case "dialog":
      case "reveal":
        return [];
      case "filter": {
        // The reader has to know which week, or which room, the rest is about.
        const set = node.controls.filter(({ text }) => text);
        const said = set.map(({ field, text, stepper }) => (stepper ? text : `${field.label}: ${text}`));
        return set.length > 0
          ? [{ type: "text", id: node.id, text: said.join(" · "), tone: "muted", large: false }]
          : [];
      }
      case "link":
        return node.to.startsWith("/")
          ? []
          : [{ type: "text", id: node.id, text: spelled(node), tone: null, large: false }];
      case "tabs":
        return printable(
          node.tabs.map(({ label, children }) => ({
            type: "section",
            id: null,
            title: label,
            description: null,
            focus: false,
            children,
          })),
        );
      case "section":
      case "row": {
        const children = printable(node.children);
        return children.length > 0 ? [{ ...node, children }] : [];
      }
      default:
        return [node];
    }
  });
}

function spelled({ label, to }: { label: string; to: string }): string {
  const address = to.replace(/^mailto:/, "");
  return label === to || label === address ? address : `${label} (${address})`;
}
