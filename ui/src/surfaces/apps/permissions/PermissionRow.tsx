// One capability: its state, the button that grants or revokes it, and its key, folder, addresses or model.

import { FolderOpen } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { AppPermissions, Permission, PermissionDetail } from "../../../api/bindings";
import { useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Confirm } from "../../../kit/Dialog";
import { figure } from "../../../kit/locale";
import { Status } from "../../../kit/Status";
import { toast } from "../../../kit/toast";
import { modelParts } from "../../../kit/words";
import { address } from "../../../shell/place";
import { Asked } from "./Asked";

type Props = { app: string; shown: AppPermissions; permission: Permission };
type Of<Kind> = Props & { detail: Extract<PermissionDetail, { kind: Kind }> };

const LACKS = { grant: "Not granted", key: "Needs a key", folder: "Needs a folder", confirmation: "Needs your yes" };

/** `brief` offers only what is lacking. */
export function PermissionRow({ brief, ...props }: Props & { brief?: boolean }) {
  const { app, shown, permission } = props;
  const { id, title, granted, revoked, lacks, detail } = permission;
  const grant = useCommand("grant", { says: "Granted" });
  const revoke = useCommand("revoke", { says: "Revoked" });
  const [confirming, setConfirming] = useState(false);
  const takeBack = () => revoke.mutate({ app, capability: id });
  const hasSites = detail.kind === "addresses" && detail.sites.length > 0;
  const hasKey = detail.kind === "secret" && detail.kept === "keychain";
  const toggle = granted
    ? { word: "Revoke", act: hasSites || hasKey ? () => setConfirming(true) : takeBack }
    : lacks === "grant" && {
        word: "Grant",
        act: () => grant.mutate({ app, release: shown.release, capabilities: [id] }),
      };
  return (
    <li>
      <Asked capability={permission} />
      <div className="line">
        {!brief && (
          <Status is={revoked ? "off" : lacks ? "needs_you" : "ok"}>
            {revoked ? "Revoked" : lacks ? LACKS[lacks] : "Granted"}
          </Status>
        )}
        {toggle && !(brief && granted) && (
          <Button
            aria-label={`${toggle.word}: ${title}`}
            busy={grant.isPending || revoke.isPending}
            onClick={toggle.act}
          >
            {toggle.word}
          </Button>
        )}
      </div>
      {detail.kind === "addresses" && granted && <Sites {...props} detail={detail} />}
      {detail.kind === "secret" && <Secret {...props} detail={detail} />}
      {detail.kind === "folder" && <Folder {...props} detail={detail} />}
      {detail.kind === "model" && <Model {...props} detail={detail} />}
      {confirming && (
        <Confirm
          title={hasKey ? `Revoke and erase your ${detail.label}?` : "Revoke every address?"}
          verb="Revoke"
          danger
          onConfirm={takeBack}
          onClose={() => setConfirming(false)}
        >
          {hasKey
            ? "It leaves the keychain, so keep a copy if you may want to grant it again."
            : "Granting this again does not bring them back: you would type each one into the app again."}
        </Confirm>
      )}
    </li>
  );
}

function Sites({ app, detail: { sites } }: Of<"addresses">) {
  const revoke = useCommand("address_revoke", { says: (_, { address }) => `Revoked ${address}` });
  if (sites.length === 0) return <p className="permission-detail faint">You have typed none yet.</p>;
  return (
    <ul className="permission-detail" aria-label="Granted addresses">
      {sites.map((site) => (
        <li key={site} className="line">
          <span className="grow mono">{site}</span>
          <Button look="quiet" aria-label={`Revoke ${site}`} onClick={() => revoke.mutate({ app, address: site })}>
            Revoke
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Secret({ app, shown: { release }, detail: { name, label, kept } }: Of<"secret">) {
  // Null while a key is kept and is not being replaced.
  const [typed, setTyped] = useState<string | null>(null);
  const save = useCommand("secret_set", {
    says: `Your ${label} is in the keychain`,
    done: () => setTyped(null),
    showsFailure: true,
  });
  const forget = useCommand("secret_set", { says: `Your ${label} is forgotten` });
  if (kept && typed === null) {
    return (
      <div className="permission-detail line wrap">
        <p className="grow faint">
          {kept === "keychain" ? "In the keychain." : "From the environment."} The app never sees it.
        </p>
        <Button look="quiet" onClick={() => setTyped("")}>
          Replace
        </Button>
        {kept === "keychain" && (
          <Button look="quiet" busy={forget.isPending} onClick={() => forget.mutate({ app, release, name })}>
            Forget
          </Button>
        )}
      </div>
    );
  }
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate({ app, release, name, key: typed ?? "" });
  };
  return (
    <form className="permission-detail line wrap" onSubmit={submit}>
      <input
        className="input grow"
        type="password"
        autoComplete="off"
        aria-label={label}
        aria-invalid={save.isError}
        placeholder="Paste it here. It goes to the keychain, and is not shown again."
        value={typed ?? ""}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit" disabled={!typed} busy={save.isPending}>
        Save key
      </Button>
      {kept && (
        <Button look="quiet" onClick={() => setTyped(null)}>
          Cancel
        </Button>
      )}
      {save.error && (
        <p className="field-failure" role="alert">
          {save.error.message}
        </p>
      )}
    </form>
  );
}

function Folder({ app, shown: { release }, permission, detail: { name, path } }: Of<"folder">) {
  const pick = useCommand("folder_set", { done: (picked) => picked && toast("ok", "The folder is granted") });
  return (
    <div className="permission-detail line wrap">
      <Button icon={FolderOpen} busy={pick.isPending} onClick={() => pick.mutate({ app, release, name })}>
        {path ? "Change folder…" : "Pick folder…"}
      </Button>
      {path && <p className="grow mono">{path}</p>}
      {path && permission.lacks && <Status is="warn">It is not there</Status>}
    </div>
  );
}

function Model({ app, shown: { release, route }, permission, detail }: Of<"model">) {
  const confirm = useCommand("model_confirm", { says: "Confirmed" });
  const model = route?.model;
  const parts = model && modelParts(model);
  const isUsable = route?.verdict === "allowed" || route?.verdict === "confirm";
  return (
    <div className="permission-detail line wrap">
      <div className="grow">
        {parts && isUsable ? (
          <p>
            Its data goes to {parts.name} on the route “{parts.route}”,{" "}
            {route.location === "local" ? "on this machine" : "in the cloud"}.
          </p>
        ) : (
          <p>
            <Status is="warn">No model</Status> {route?.reason}
          </p>
        )}
        <p className="faint digits">
          {figure(detail.tokensToday)} of {figure(detail.dailyTokens)} tokens used today
        </p>
      </div>
      {!isUsable && (
        <a className="button" href={address({ at: "settings", page: model ? "routing" : "models" })}>
          Settings
        </a>
      )}
      {model && permission.lacks === "confirmation" && (
        <Button busy={confirm.isPending} onClick={() => confirm.mutate({ app, release, model })}>
          Allow this cloud model
        </Button>
      )}
    </div>
  );
}
