// Adds a route, starting from a preset, or edits one.

import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type FormEvent, useState } from "react";
import type { Choice, Location, ModelSettings, RouteForm, RouteSummary } from "../../api/bindings";
import { command } from "../../api/command";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, SelectField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { KeyField } from "./KeyField";
import { listAgain } from "./routeModels";

const OTHER = "Another OpenAI-compatible server";
const BLANK: RouteForm = { name: "", kind: "openai-compatible", baseUrl: "", location: "cloud" };
const PLACES: (Choice & { value: Location })[] = [
  { value: "cloud", label: "In the cloud" },
  { value: "local", label: "Locally, on this machine" },
];

type Props = { settings: ModelSettings; route?: RouteSummary; onClose: () => void };

export function RouteDialog({ settings, route, onClose }: Props) {
  const unused = settings.presets.filter((preset) => !settings.routes.some(({ name }) => name === preset.route.name));
  const [presets] = useState(unused);
  const [provider, setProvider] = useState(presets[0]?.title ?? OTHER);
  const [form, setForm] = useState<RouteForm>(route ?? presets[0]?.route ?? BLANK);
  const [key, setKey] = useState("");
  // Once a new route is saved, a second try, as after a refused key, may write over it.
  const [savedAs, setSavedAs] = useState(route?.name);

  const save = useMutation({
    mutationFn: async () => {
      const name = form.name.trim();
      await command("route_save", {
        route: { name, kind: form.kind, location: form.location, baseUrl: form.baseUrl?.trim() || null },
      });
      setSavedAs(name);
      if (key.trim()) await command("route_key", { route: name, key });
      listAgain(name);
      toast("ok", `${name} saved`);
      onClose();
    },
  });
  const taken = form.name.trim() !== savedAs && settings.routes.some(({ name }) => name === form.name.trim());
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate();
  };
  const choose = (title: string) => {
    setProvider(title);
    setForm(presets.find((preset) => preset.title === title)?.route ?? BLANK);
  };
  const text = (name: "name" | "baseUrl") => ({
    className: "input",
    spellCheck: false,
    value: form[name] ?? "",
    onChange: (event: ChangeEvent<HTMLInputElement>) => setForm({ ...form, [name]: event.target.value }),
  });
  const beside = ["name", "baseUrl", "key"].find((field) => field === save.error?.field);
  const failureOf = (field: string) => (field === beside ? save.error?.message : undefined);
  const providers = [...presets.map(({ title }) => title), OTHER].map((value) => ({ value, label: value }));

  return (
    <Dialog title={route ? `Edit ${route.name}` : "Add a route"} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        {!route && (
          <>
            <SelectField label="Provider" value={provider} choices={providers} onChange={choose} />
            <Field
              label="Name"
              failure={taken && !save.isPending ? "A route has this name. Pick another." : failureOf("name")}
            >
              {(control) => <input {...control} {...text("name")} />}
            </Field>
          </>
        )}
        {form.kind === "claude-code" ? (
          <p className="soft">
            It runs the Claude Code that you installed, with its own login, for Ask and for builds.
          </p>
        ) : (
          <>
            <Field
              label="Base URL"
              help={form.kind === "openai-compatible" ? "It usually ends in /v1." : undefined}
              failure={failureOf("baseUrl")}
            >
              {(control) => (
                <input
                  {...control}
                  {...text("baseUrl")}
                  placeholder={
                    form.kind === "openai-compatible" ? "http://127.0.0.1:8080/v1" : "The provider’s usual address"
                  }
                />
              )}
            </Field>
            <SelectField
              label="Its models run"
              help="Local routes may see private data. A gateway that forwards is in the cloud."
              value={form.location}
              choices={PLACES}
              onChange={(location) => setForm({ ...form, location })}
            />
            {!route && (
              <KeyField
                help="If it needs one. It goes to this system’s keychain."
                failure={failureOf("key")}
                value={key}
                onChange={setKey}
              />
            )}
          </>
        )}
        {beside === "key" && <Notice is="info">The route is saved, without this key.</Notice>}
        {save.error && !beside && <Notice is="fail">{save.error.message}</Notice>}
        <DialogFoot onCancel={onClose} disabled={taken} busy={save.isPending}>
          Save
        </DialogFoot>
      </form>
    </Dialog>
  );
}
