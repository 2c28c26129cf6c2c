// `server-everything` over streamable HTTP on loopback, behind the SDK's OAuth routes. It also takes one fixed key.
// A line on standard input ends the access tokens (`expire`) or the refresh tokens too (`revoke`).

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";

const [clients, challenges, sessions] = [new Map(), new Map(), new Map()];
const [access, refresh] = [new Set(), new Set()];

function issue(granted) {
  if (!granted) throw new InvalidGrantError("used or unknown");
  const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
  access.add(tokens.access_token);
  refresh.add(tokens.refresh_token);
  return { ...tokens, token_type: "Bearer", expires_in: 3600 };
}

const provider = {
  clientsStore: {
    getClient: (id) => clients.get(id),
    registerClient: (client) => clients.set(client.client_id, client).get(client.client_id),
  },
  async authorize(_, { codeChallenge, redirectUri, state }, response) {
    const code = randomUUID();
    challenges.set(code, codeChallenge);
    response.redirect(`${redirectUri}?${new URLSearchParams({ code, state })}`);
  },
  challengeForAuthorizationCode: async (_, code) => challenges.get(code),
  exchangeAuthorizationCode: async (_, code) => issue(challenges.delete(code)),
  exchangeRefreshToken: async (_, token) => issue(refresh.delete(token)),
  async verifyAccessToken(token) {
    if (!access.has(token) && token !== process.argv[2]) throw new InvalidTokenError("unknown");
    return { token, clientId: "", scopes: [], expiresAt: Date.now() / 1000 + 60 };
  },
};

const app = createMcpExpressApp();
const listener = app.listen(0, "127.0.0.1");
await once(listener, "listening");
const issuerUrl = new URL(`http://127.0.0.1:${listener.address().port}`);
const resourceServerUrl = new URL("/mcp", issuerUrl);
const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl);
app.use(mcpAuthRouter({ provider, issuerUrl, resourceServerUrl }));
app.all("/mcp", requireBearerAuth({ verifier: provider, resourceMetadataUrl }), async (request, response) => {
  let transport = sessions.get(request.headers["mcp-session-id"]);
  if (!transport) {
    const onsessioninitialized = (id) => sessions.set(id, transport);
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
    await createServer().server.connect(transport);
  }
  await transport.handleRequest(request, response, request.body);
});
console.log(`${resourceServerUrl} listens`);

for await (const line of createInterface({ input: process.stdin })) {
  access.clear();
  if (line === "revoke") refresh.clear();
  console.log(`${line}d`);
}
