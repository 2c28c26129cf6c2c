// A mailbox as an MCP server over stdio: `node mailbox.mjs FILE`.
// FILE is a JSON array of { id, received, from, subject, body }, read afresh for each call.
// Each call is a line of FILE.log. While FILE.down exists, the server dies at its start or its next call.

import { appendFileSync, existsSync, readFileSync } from "node:fs";

const file = process.argv[2];
function dieIfDown() {
  if (!existsSync(`${file}.down`)) return;
  console.error("The mail service is down.");
  process.exit(1);
}

// Before the SDK is loaded, which is most of a start.
dieIfDown();
const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
const { CallToolRequestSchema, ListToolsRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");

const messages = () => JSON.parse(readFileSync(file, "utf8"));
const text = (description) => ({ type: "string", description });
const tools = {
  list_messages: {
    description: "Lists the messages in the inbox, oldest first, without their text.",
    properties: { since: text("Only those received at or after this time, such as 2027-03-01T09:00:00Z") },
    required: [],
    readOnlyHint: true,
    run({ since = "1970-01-01" }) {
      const start = Date.parse(since);
      if (Number.isNaN(start)) throw new Error("`since` is not an ISO 8601 time.");
      const found = messages().filter(({ received }) => Date.parse(received) >= start);
      return found.map(({ id, received, from, subject }) => ({ id, received, from, subject }));
    },
  },
  read_message: {
    description: "Gives one message in full, with its link in the web mail.",
    properties: { id: text("The message's id") },
    required: ["id"],
    readOnlyHint: true,
    run({ id }) {
      const message = messages().find((message) => message.id === id);
      if (!message) throw new Error("There is no such message.");
      return { ...message, link: `https://mail.example.com/inbox/${id}` };
    },
  },
  send_message: {
    description: "Sends a message.",
    properties: { to: text("An address"), subject: text("One line"), body: text("Plain text") },
    required: ["to", "subject", "body"],
    readOnlyHint: false,
    run: ({ to }) => ({ sent: true, to }),
  },
};

const server = new Server({ name: "mailbox", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(tools).map(([name, { description, properties, required, readOnlyHint }]) => ({
    name,
    description,
    inputSchema: { type: "object", properties, required },
    annotations: { readOnlyHint, openWorldHint: !readOnlyHint },
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: input = {} } }) => {
  dieIfDown();
  appendFileSync(`${file}.log`, `${JSON.stringify({ tool: name, input })}\n`);
  try {
    return { content: [{ type: "text", text: JSON.stringify(tools[name].run(input)) }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  }
});
await server.connect(new StdioServerTransport());
