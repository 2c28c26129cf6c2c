// The MCP servers that the person added.

export function Connections(_: { connection?: number }) {
  return null;
}
