// The snippet that connects each client.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { useState } from "react";
import { ask, useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Field, Select } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";

export function Connect() {
  const [client, setClient] = useState<string>();
  const [app, setApp] = useState("");
  const offered = useAnswer("apps", {}).data?.filter((each) => each.classification !== "private_sensitive") ?? [];
  const scopes = [
    { value: "", label: "Use and build any app" },
    ...offered.map(({ id, name }) => ({ value: id, label: `Only ${name}` })),
  ];
  const query = useQuery({ ...ask("mcp_snippets", { app: app || null }), placeholderData: keepPreviousData });
  return (
    <Section title="Connect a client">
      <Answered query={query}>
        {(snippets) => {
          const snippet = snippets.find((each) => each.client === client) ?? snippets[0];
          const clients = snippets.map((each) => ({ value: each.client, label: each.client }));
          return (
            snippet && (
              <div className="card stack mcp-connect">
                <div className="line wrap">
                  <Field label="Client" className="grow">
                    {(control) => <Select {...control} value={snippet.client} choices={clients} onChange={setClient} />}
                  </Field>
                  <Field label="Tools" className="grow">
                    {(control) => <Select {...control} value={app} choices={scopes} onChange={setApp} />}
                  </Field>
                </div>
                <pre>{snippet.text}</pre>
                <div className="line">
                  <p className="grow soft">{snippet.place}</p>
                  <Button icon={Copy} onClick={() => copy(snippet.text)}>
                    Copy
                  </Button>
                </div>
              </div>
            )
          );
        }}
      </Answered>
    </Section>
  );
}

function copy(text: string) {
  navigator.clipboard.writeText(text).then(
    () => toast("ok", "Copied"),
    () => toast("fail", "The clipboard refused it. Select the text and copy it."),
  );
}
