// The default model, the routes, and the tiers.

import { Cloud, Cpu, KeyRound, Laptop, Pencil, Plus, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ListedModel, ModelSettings, RouteSummary } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Notice, Status } from "../../kit/Status";
import { Empty } from "../../kit/states";
import { counted, LOCATIONS, modelParts } from "../../kit/words";
import { address } from "../../shell/place";
import { VoiceSettings } from "../voice/VoiceSettings";
import { KeyDialog } from "./KeyDialog";
import { ModelButton } from "./ModelButton";
import { RouteDialog } from "./RouteDialog";
import { PolicyMistake } from "./Routing";
import { listAgain, useRouteModels } from "./routeModels";
import { Tiers } from "./Tiers";
import { formOf, useSetUp } from "./useSetUp";

export function Models({ settings }: { settings: ModelSettings }) {
  const routing = useAnswer("routing_preview", { model: null, classification: "internal" }).data;
  const setDefault = useCommand("default_model_set", {
    says: (_, { model }) => `${modelParts(model).name} is the default model`,
  });
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} shortcut="n" data-command="Add route" onClick={() => setAdding(true)}>
      Add route
    </Button>
  );
  return (
    <>
      <PolicyMistake settings={settings} />
      <Section title="Default model" about="Ask and builds use it unless you pick another.">
        <ModelButton
          label="Default model"
          className="input"
          model={settings.defaultModel}
          location={routing?.location ?? null}
          disabled={settings.routes.length === 0}
          onPick={(model) => setDefault.mutate({ model })}
        />
        {settings.defaultModel && (
          <p className="soft">
            Is it good enough to build with?{" "}
            <a className="link" href={address({ at: "settings", page: "evaluation" })}>
              Measure it on the suite
            </a>
          </p>
        )}
      </Section>
      <Section title="Routes" actions={add}>
        {settings.routes.length === 0 ? (
          <div className="card">
            <Empty icon={Cpu} title="No routes yet. Add a provider, Ollama, or any OpenAI-compatible server." />
          </div>
        ) : (
          <ul className="card rows">
            {settings.routes.map((route) => (
              <Route key={route.name} route={route} settings={settings} />
            ))}
          </ul>
        )}
      </Section>
      <Tiers settings={settings} />
      <VoiceSettings settings={settings} />
      {adding && <RouteDialog settings={settings} onClose={() => setAdding(false)} />}
    </>
  );
}

function Route({ route, settings }: { route: RouteSummary; settings: ModelSettings }) {
  const { name, location } = route;
  const isClaudeCode = route.kind === "claude-code";
  const models = useRouteModels(name);
  const remove = useCommand("route_remove", { says: `${name} removed` });
  const [dialog, setDialog] = useState<"edit" | "key" | "remove" | null>(null);
  const close = () => setDialog(null);
  const serves = (model: string | null) => !!model && modelParts(model).route === name;
  // A Whisper server may work well and have no list of models.
  const isUnlisted = models.error?.code === "model" && serves(settings.voiceModel) && !serves(settings.defaultModel);
  const recommended = models.data?.find((model) => model.recommended);
  const problem = route.problem ?? (isUnlisted ? undefined : models.error?.message);
  return (
    <li className="block" aria-label={name}>
      <div className="line">
        <span className="tile">{location === "local" ? <Laptop /> : <Cloud />}</span>
        <div className="grow">
          <div className="line wrap">
            <h3 className="clip">{name}</h3>
            <span className="badge">{LOCATIONS[location]}</span>
            {models.isFetching ? (
              <Status is="running">Listing</Status>
            ) : (
              !problem && models.data && <Status is="ok">{counted(models.data.length, "model")}</Status>
            )}
          </div>
          <p className="line wrap faint route-facts">
            {isClaudeCode ? (
              <>
                <span>Your installed Claude Code, with its own login</span>
                {route.key === "keychain" && <span>Key for the Lab in the keychain</span>}
              </>
            ) : (
              <>
                <span className="mono clip">{route.baseUrl}</span>
                <span>{keyWords(route)}</span>
              </>
            )}
          </p>
        </div>
        <IconButton label={`Key for ${name}`} icon={KeyRound} onClick={() => setDialog("key")} />
        <IconButton label={`List the models of ${name} again`} icon={RotateCw} onClick={() => listAgain(name)} />
        {!isClaudeCode && <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => setDialog("edit")} />}
        <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setDialog("remove")} />
      </div>
      {isClaudeCode && <OwnSettings on={settings.claudeCodeOwnSettings} />}
      {problem && <Notice is="warn">{problem}</Notice>}
      {!settings.defaultModel && recommended && <NoDefault route={route} model={recommended} />}
      {dialog === "edit" && <RouteDialog settings={settings} route={route} onClose={close} />}
      {dialog === "key" && <KeyDialog route={route} onClose={close} />}
      {dialog === "remove" && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ route: name })}
          onClose={close}
        >
          Its key is forgotten, and its models can no longer be used. Your apps go on working.
        </Confirm>
      )}
    </li>
  );
}

function NoDefault({ route, model }: { route: RouteSummary; model: ListedModel }) {
  const setUp = useSetUp(false);
  const use = (
    <Button look="primary" busy={setUp.isPending} onClick={() => setUp.mutate({ route: formOf(route), key: null })}>
      Use {model.title}
    </Button>
  );
  return (
    <Notice is="info" actions={use}>
      There is no default model yet.
      {route.location === "cloud" && " Using this one allows its route for internal data."}
    </Notice>
  );
}

function OwnSettings({ on }: { on: boolean }) {
  const set = useCommand("claude_code_set", { says: "Saved" });
  return (
    <label className="line wrap">
      <input type="checkbox" checked={on} onChange={(event) => set.mutate({ ownSettings: event.target.checked })} />
      <span>Use my Claude Code hooks, skills and servers</span>
      <span className="faint">Only when Ask may act. Every call still asks here first.</span>
    </label>
  );
}

function keyWords({ key, keyVariable }: RouteSummary): string {
  return {
    checking: "Asking the keychain…",
    keychain: "Key in the keychain",
    environment: `Key from ${keyVariable}`,
    missing: "Key missing",
    not_needed: "No key",
  }[key];
}
