// The official SDK as a client, driven by lines of JSON. Each line that it prints is one event.

import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const [name, prompts, command, ...args] = process.argv.slice(2);
const say = (event, value = null) => console.log(JSON.stringify({ event, value }));
const client = new Client({ name, version: "1" }, { capabilities: prompts === "true" ? { elicitation: {} } : {} });
const calls = new Map();
const answers = [];
let changes = 0;

if (prompts === "true") {
  client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => {
    const number = answers.length + 1;
    signal.addEventListener("abort", () => say(`prompt ${number} closed`));
    say(`prompt ${number}`, params.message);
    return new Promise((answer) => answers.push(answer));
  });
}
client.setNotificationHandler(ToolListChangedNotificationSchema, () => say(`change ${++changes}`));
client.onerror = (error) => say("fault", error.message);
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, tool, input, cancel, prompt, action } = JSON.parse(line);
  if (cancel) calls.get(cancel).abort();
  else if (prompt) answers[prompt - 1]({ action });
  else {
    calls.set(id, new AbortController());
    const { signal } = calls.get(id);
    const reply = tool ? client.callTool({ name: tool, arguments: input }, undefined, { signal }) : client.listTools();
    reply.catch((error) => ({ failed: error.message })).then((value) => say(`reply ${id}`, value));
  }
}
await client.close();
