// One connection: how it fares, how it is set up, and its tools.

import { Activity, Pencil, Trash2 } from "lucide-react";
import { Fragment, useState } from "react";
import type { Connection } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Confirm } from "../../kit/Dialog";
import { Heading } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { goInstead } from "../../shell/navigation";
import { ConnectionDialog } from "./ConnectionDialog";
import { lineOf, StateOf, Tile } from "./parts";
import { Tools } from "./Tools";

export function ConnectionScreen({ id }: { id: number }) {
  const query = useAnswer("connection", { connection: id });
  return <Answered query={query}>{(connection) => <Loaded connection={connection} />}</Answered>;
}

function Loaded({ connection: one }: { connection: Connection }) {
  const { id: connection, name, state, isOn, triedAt } = one;
  const [open, setOpen] = useState<"edit" | "remove">();
  const close = () => setOpen(undefined);
  const test = useCommand("connection_test", {
    done: (tested) => tested.state === "ok" && toast("ok", `${name} answers, with ${counted(tested.tools, "tool")}`),
  });
  const turn = useCommand("connection_turn", { says: (_, { on }) => `${name} is ${on ? "on" : "off"}` });
  const remove = useCommand("connection_remove", {
    says: `Removed ${name}`,
    done: () => goInstead({ at: "connections" }),
  });
  const about = (
    <span className="line">
      <StateOf state={state} />
      {isOn && triedAt !== null && state !== "testing" && <span className="faint">{moment(triedAt)}</span>}
    </span>
  );
  const actions = (
    <div className="line">
      {isOn && (
        <Button icon={Activity} busy={state === "testing"} onClick={() => test.mutate({ connection })}>
          Test
        </Button>
      )}
      <Button icon={Pencil} onClick={() => setOpen("edit")}>
        Edit
      </Button>
      <Button look={isOn ? "plain" : "primary"} onClick={() => turn.mutate({ connection, on: !isOn })}>
        Turn {isOn ? "off" : "on"}
      </Button>
      <IconButton icon={Trash2} label="Remove connection" onClick={() => setOpen("remove")} />
    </div>
  );
  return (
    <>
      <Heading title={name} lead={<Tile target={one.target} />} about={about} actions={actions} />
      <Trouble connection={one} />
      <Setup connection={one} />
      <Tools connection={one} />
      {open === "edit" && <ConnectionDialog before={one} onClose={close} />}
      {open === "remove" && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove"
          danger
          onClose={close}
          onConfirm={() => remove.mutate({ connection })}
        >
          Its values and sign-in leave the keychain, and your reviews and standing answers for it end.
        </Confirm>
      )}
    </>
  );
}

function Trouble({ connection: { id: connection, state, fault, signInPage } }: { connection: Connection }) {
  const openLink = useCommand("open_link");
  const signIn = useCommand("connection_sign_in", { done: (url) => openLink.mutate({ url }) });
  const end = useCommand("connection_sign_in_end");
  if (state === "signing_in" && signInPage) {
    const actions = (
      <>
        <Button onClick={() => copy(signInPage)}>Copy link</Button>
        <Button onClick={() => end.mutate({ connection, giveUp: true })}>Cancel</Button>
      </>
    );
    return (
      <Notice is="running" word="Waiting" actions={actions}>
        Finish signing in at {new URL(signInPage).host}, in your browser.
      </Notice>
    );
  }
  if (state === "signed_out") {
    const action = (
      <Button look="primary" busy={signIn.isPending} onClick={() => signIn.mutate({ connection })}>
        Sign in
      </Button>
    );
    return (
      <Notice is="needs_you" actions={action}>
        {fault?.message}
      </Notice>
    );
  }
  if (state !== "failed" || !fault) return null;
  return (
    <div className="stack">
      <Notice is="fail">{fault.message}</Notice>
      {fault.stderr && <pre>{fault.stderr}</pre>}
    </div>
  );
}

function Setup({ connection: { id, target, values, classification, isSignedIn } }: { connection: Connection }) {
  const signOut = useCommand("connection_sign_out", { says: "Signed out" });
  return (
    <dl className="card padded setup">
      <dt>{target.kind === "http" ? "Address" : "Command"}</dt>
      <dd className="mono">{lineOf(target)}</dd>
      {target.kind === "program" && target.folder && (
        <>
          <dt>Folder</dt>
          <dd className="mono">{target.folder}</dd>
        </>
      )}
      {values.map(({ name, reference }, at) => (
        <Fragment key={name}>
          {at === 0 && <dt>{target.kind === "http" ? "Headers" : "Environment"}</dt>}
          <dd>
            <code>{name}</code> <span className="faint">{reference ?? "in the keychain"}</span>
          </dd>
        </Fragment>
      ))}
      {isSignedIn && (
        <>
          <dt>Sign-in</dt>
          <dd>
            In the keychain ·{" "}
            <button type="button" className="link" onClick={() => signOut.mutate({ connection: id })}>
              Sign out
            </button>
          </dd>
        </>
      )}
      <dt>Classification</dt>
      <dd>
        {CLASSIFICATIONS[classification].label} <span className="faint">{CLASSIFICATIONS[classification].meaning}</span>
      </dd>
    </dl>
  );
}
