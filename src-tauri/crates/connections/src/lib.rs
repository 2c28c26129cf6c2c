//! The MCP servers that the person added, and their tools.
