// Puts a route's key in the keychain, or takes it out.

import { type FormEvent, useState } from "react";
import type { RouteSummary } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { KeyField } from "./KeyField";
import { listAgain } from "./routeModels";

export function KeyDialog({ route, onClose }: { route: RouteSummary; onClose: () => void }) {
  const [key, setKey] = useState("");
  const store = useCommand("route_key", {
    says: (_, args) => (args.key ? "Key saved in the keychain" : "Key forgotten"),
    showsFailure: true,
    done: () => {
      listAgain(route.name);
      onClose();
    },
  });
  const save = (event: FormEvent) => {
    event.preventDefault();
    store.mutate({ route: route.name, key });
  };
  const isClaudeCode = route.kind === "claude-code";
  const help = isClaudeCode ? (
    <>
      Only the Lab’s agent mode uses it, as that starts Claude Code logged out. Paste the token that{" "}
      <code>claude setup-token</code> prints, or an API key. It goes to this system’s keychain.
    </>
  ) : (
    <>
      It goes to this system’s keychain. With none there, Whittle reads <code>{route.keyVariable}</code>.
    </>
  );
  return (
    <Dialog title={`Key for ${route.name}`} onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <KeyField
          label={isClaudeCode ? "Token or API key" : undefined}
          help={help}
          failure={store.error?.message}
          value={key}
          onChange={setKey}
        />
        <div className="dialog-buttons">
          {route.key === "keychain" && (
            <Button look="danger" onClick={() => store.mutate({ route: route.name, key: null })}>
              Forget the key
            </Button>
          )}
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!key.trim()} busy={store.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
