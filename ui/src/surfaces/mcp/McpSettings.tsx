// MCP clients: what each may do, and how to connect one.

import { Plug } from "lucide-react";
import { useState } from "react";
import type { McpClient } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { Connect } from "./Connect";
import "./mcp.css";

const ABOUT =
  "A client counts as a cloud route, so private data is never offered. Each name is the client's own claim.";

export function McpSettings() {
  return (
    <>
      <Connect />
      <Section title="Clients" about={ABOUT}>
        <Answered query={useAnswer("mcp_clients", {})}>
          {(clients) =>
            clients.length === 0 ? (
              <div className="card">
                <Empty icon={Plug} title="No client has called yet. One appears here the first time that it does." />
              </div>
            ) : (
              clients.map((client) => <Client key={client.id} client={client} />)
            )
          }
        </Answered>
      </Section>
    </>
  );
}

function Client({ client: { name, seesInternal, trustsPrompts, started } }: { client: McpClient }) {
  const set = useCommand("mcp_client_set", { says: `Saved for ${name}` });
  const forget = useCommand("mcp_client_forget", { says: `Forgot ${name}` });
  const [asking, ask] = useState<"trust" | "forget">();
  const close = () => ask(undefined);
  return (
    <section className="card rows" aria-label={name}>
      <div>
        <strong className="clip">{name}</strong>
        <span className="grow faint clip">{started.length > 0 && `Started, not live: ${started.join(", ")}`}</span>
        <Button look="quiet" aria-label={`Forget ${name}`} onClick={() => ask("forget")}>
          Forget
        </Button>
      </div>
      <label>
        <input
          type="checkbox"
          aria-label={`Let ${name} see internal data`}
          checked={seesInternal}
          onChange={() => set.mutate({ name, seesInternal: !seesInternal })}
        />
        <span className="grow">May see internal data</span>
        {seesInternal ? <Status is="ok">Allowed</Status> : <Status is="off">Asks first</Status>}
      </label>
      <label>
        <input
          type="checkbox"
          aria-label={`Trust the prompts of ${name}`}
          checked={trustsPrompts}
          onChange={() => (trustsPrompts ? set.mutate({ name, trustsPrompts: false }) : ask("trust"))}
        />
        <span className="grow">I can also answer in its own prompts</span>
        {trustsPrompts ? <Status is="ok">Trusted</Status> : <Status is="off">Only in Whittle</Status>}
      </label>
      {asking === "trust" && (
        <Confirm
          title={`Trust the prompts of ${name}?`}
          verb="Trust"
          onClose={close}
          onConfirm={() => set.mutate({ name, trustsPrompts: true })}
        >
          Whittle cannot tell whether you or the client answered one of its prompts. A client that is set to accept
          everything would approve its own writes.
        </Confirm>
      )}
      {asking === "forget" && (
        <Confirm
          title={`Forget ${name}?`}
          verb="Forget"
          danger
          onClose={close}
          onConfirm={() => forget.mutate({ name })}
        >
          It has to ask for everything again.
          {started.length > 0 && ` The drafts of ${started.join(", ")}, which never went live, are deleted.`}
        </Confirm>
      )}
    </section>
  );
}
