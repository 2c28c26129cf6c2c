// The first run: a model found on this machine, or one pasted key.

import { Cloud, KeyRound, Laptop } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { ModelSettings } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Notice, Status } from "../../kit/Status";
import { address } from "../../shell/place";
import { formOf, useSetUp } from "../settings/useSetUp";

export function ConnectModel({ settings }: { settings: ModelSettings }) {
  const offers = useAnswer("route_offers", {});
  const setUp = useSetUp(true);
  const saved = settings.routes.map((route) => ({
    title: route.name,
    detail: "A route that you added",
    route: formOf(route),
  }));
  const offered = [...saved, ...(offers.data ?? [])];
  const trying = setUp.isPending ? setUp.variables : undefined;
  const [key, setKey] = useState("");
  const providers = settings.presets.filter((preset) => preset.needsKey);
  const titles = providers.map(({ title }) => title);
  // The host tells whose key it is from how it begins, so the person is asked only where it cannot.
  const [provider, setProvider] = useState<string | null>(null);
  const connect = (event: FormEvent) => {
    event.preventDefault();
    const route = providers.find(({ title }) => title === provider)?.route ?? null;
    setUp.mutate({ route, key }, { onError: ({ field }) => field === "route" && setProvider("") });
  };

  return (
    <Section
      title="Connect a model"
      about="Whittle needs one to build from your words. It runs only when you ask."
      actions={
        <a className="link" href={address({ at: "settings", page: "models" })}>
          Other routes
        </a>
      }
    >
      <div className="card rows">
        {/* As tall as an offer, so that nothing beneath moves when the search ends. */}
        {offered.length === 0 && (
          <div>
            <span className="tile">
              <Laptop />
            </span>
            <div className="grow">
              <h3>On this machine</h3>
              <p className="soft clip">{offers.error?.message ?? "A running Ollama, or a key in the environment"}</p>
            </div>
            {offers.isPending ? <Status is="running">Looking</Status> : <Status is="off">None found</Status>}
          </div>
        )}
        {offered.map(({ title, detail, route }) => (
          <div key={route.name}>
            <span className="tile">{route.location === "local" ? <Laptop /> : <Cloud />}</span>
            <div className="grow">
              <h3>{title}</h3>
              <p className="soft">{detail}</p>
            </div>
            <Button busy={trying?.route?.name === route.name} onClick={() => setUp.mutate({ route, key: null })}>
              Use {title}
            </Button>
          </div>
        ))}
        <form onSubmit={connect}>
          <span className="tile">
            <KeyRound />
          </span>
          <input
            className="input grow"
            type="password"
            autoComplete="off"
            aria-label="API key"
            placeholder={`Paste a key from ${titles.slice(0, -1).join(", ")} or ${titles.at(-1)}`}
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
          {provider !== null && (
            <Select
              aria-label="Provider"
              value={provider}
              choices={["", ...titles].map((value) => ({ value, label: value || "Provider…" }))}
              onChange={setProvider}
            />
          )}
          <Button type="submit" disabled={!key.trim()} busy={!!trying?.key}>
            Connect
          </Button>
        </form>
      </div>
      {setUp.error && <Notice is="fail">{setUp.error.message}</Notice>}
    </Section>
  );
}
