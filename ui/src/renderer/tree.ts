// Recognising the parts of a page from one refresh to the next.

import type { Action, Node, Row } from "../api/bindings";

function childrenOf(node: Node): Node[] {
  return node.type === "tabs" ? node.tabs.flatMap((tab) => tab.children) : "children" in node ? node.children : [];
}

function nameOf(node: Node): string | undefined {
  return ("id" in node && node.id) || childrenOf(node).map(nameOf).find(Boolean);
}

export const hasTable = (nodes: Node[]): boolean =>
  nodes.some((node) => node.type === "table" || hasTable(childrenOf(node)));

/** Keys that hold when a sibling comes or goes, so that nothing being typed in is drawn anew. */
export function keysOf(nodes: Node[]): string[] {
  const seen = new Map<string, number>();
  return nodes.map((node) => {
    const name = `${node.type} ${nameOf(node) ?? ""}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${name} ${seen.get(name)}`;
  });
}

/** Every action of a page, but for those of rows yet to be fetched, and a collection's Add, which opens filled in. */
export function actionsOf(nodes: Node[]): Action[] {
  const ofRow = (row: Row | null) => (row ? [row.edit, row.delete, ...row.actions] : []);
  const own = (node: Node) => {
    if (node.type === "table") return [node.create, ...node.first.rows.flatMap(ofRow)];
    if ("details" in node) {
      const entries = "groups" in node ? node.groups.flatMap((group) => group.entries) : node.entries;
      return entries.flatMap(({ row }) => ofRow(row));
    }
    return node.type === "detail" ? ofRow(node.row) : "action" in node ? [node.action] : actionsOf(childrenOf(node));
  };
  return nodes.flatMap(own).filter((action) => action !== null);
}

export const buttonsOf = (nodes: Node[]): Action[] =>
  nodes.flatMap((node) => (node.type === "button" ? [node.action] : buttonsOf(childrenOf(node))));

/** What a reveal tells, apart from tables, forms and figures, which change as the person works in them. */
export function secretOf(nodes: Node[]): string {
  const parts = nodes.map((node) => {
    if (node.type === "text" || node.type === "markdown") return node.text;
    if (node.type === "button") return node.action.input;
    if (node.type === "detail") return node.row?.values.id ?? node.row?.cells;
    return secretOf(childrenOf(node));
  });
  return JSON.stringify(parts);
}
