// What the owner of an app can do with it: bring rows in and out, keep its workspace anywhere, export it, remove it.

import "./data.css";
import { Download, Folder, FolderInput, FolderOpen, FolderSearch, Trash2 } from "lucide-react";
import { useState } from "react";
import type { App, Workspace, WorkspaceState } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";
import { fileSize } from "../../kit/words";
import { AppLayout } from "../../renderer/layout/Entries";
import { closeTab } from "../../shell/navigation";
import { Tables } from "../sheets/Tables";
import { AboutApp } from "./AboutApp";
import { editFields } from "./fields/open";

const TROUBLES: Record<WorkspaceState, string | null> = { here: null, missing: "Missing", read_only: "Read-only" };

const EXPORTS = [
  { withData: true, title: "With its data", about: "For moving it to another machine. The file is not encrypted." },
  { withData: false, title: "Without its data", about: "For sharing it. None of your rows or attachments go along." },
];

export function Manage({ app }: { app: string }) {
  const workspace = useAnswer("workspace", { app });
  return (
    <AboutApp id={app} title="Manage">
      {(app) => (
        <>
          <Tables app={app.id} />
          <Section title="Fields">
            <ul className="card rows entries">
              <li>
                <p className="grow soft">Add, rename or remove a field or a choice. It needs no model.</p>
                <Button onClick={() => editFields(app.id)}>Edit fields</Button>
              </li>
            </ul>
          </Section>
          <AppLayout app={app.id} />
          <Section title="Workspace" about="The app’s source, in git. What you edit there shows up here as a draft.">
            <Answered query={workspace}>{(workspace) => <WorkspaceCard app={app} workspace={workspace} />}</Answered>
          </Section>
          <Export app={app} />
          <Remove app={app} />
        </>
      )}
    </AboutApp>
  );
}

function WorkspaceCard({ app, workspace }: { app: App; workspace: Workspace }) {
  const { path, chosen, state, problem } = workspace;
  const done = (now: Workspace | null) => now && toast("ok", `The workspace is now in ${now.path}`);
  const show = useCommand("workspace_show", { says: "Opened in the file manager" });
  const move = useCommand("workspace_move", { done });
  const locate = useCommand("workspace_locate", { done });
  const recreate = useCommand("workspace_recreate", { done });
  const [confirming, setConfirming] = useState(false);
  const args = { app: app.id };
  return (
    <ul className="card rows entries">
      <li>
        <span className="tile">
          <Folder />
        </span>
        <div className="grow">
          <h3>{chosen ? "In a folder that you chose" : "In Whittle’s data folder"}</h3>
          <p className="faint mono">{path}</p>
        </div>
        {state === "missing" ? (
          <div className="line">
            <Button busy={recreate.isPending} onClick={() => setConfirming(true)}>
              Recreate…
            </Button>
            <Button look="primary" icon={FolderSearch} busy={locate.isPending} onClick={() => locate.mutate(args)}>
              Locate…
            </Button>
          </div>
        ) : (
          <div className="line">
            <Button icon={FolderOpen} data-command="Show the workspace" onClick={() => show.mutate(args)}>
              Show in file manager
            </Button>
            <Button
              icon={FolderInput}
              data-command="Move the workspace"
              busy={move.isPending}
              onClick={() => move.mutate(args)}
            >
              Move…
            </Button>
          </div>
        )}
        {problem && (
          <Notice is="warn" word={TROUBLES[state] ?? undefined}>
            {problem}
          </Notice>
        )}
        {confirming && (
          <Confirm
            title="Recreate the workspace?"
            verb="Recreate"
            onConfirm={() => recreate.mutate(args)}
            onClose={() => setConfirming(false)}
          >
            It starts again in Whittle’s data folder. Any draft and git history in the missing folder stay there. Your
            data is not affected.
          </Confirm>
        )}
      </li>
    </ul>
  );
}

function Export({ app }: { app: App }) {
  const save = useCommand("app_export", {
    done: (file) => file && toast("ok", `Exported to ${file.path} (${fileSize(file.bytes)})`),
  });
  return (
    <Section title="Export the app" about="The live release as one file, which any Whittle can import.">
      <ul className="card rows entries">
        {EXPORTS.map(({ withData, title, about }) => (
          <li key={title}>
            <div className="grow">
              <h3>{title}</h3>
              <p className="soft">{about}</p>
            </div>
            <Button
              icon={Download}
              aria-label={`Export ${title.toLowerCase()}`}
              data-command={`Export ${title.toLowerCase()}`}
              busy={save.isPending && save.variables.withData === withData}
              onClick={() => save.mutate({ app: app.id, withData })}
            >
              Export…
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Remove({ app }: { app: App }) {
  const remove = useCommand("app_remove", {
    says: `${app.name} is in the trash`,
    done: () => closeTab({ at: "manage", app: app.id }, { at: "apps" }),
  });
  const [confirming, setConfirming] = useState(false);
  return (
    <Section title="Remove">
      <ul className="card rows entries">
        <li>
          <p className="grow soft">The app goes to the trash with its data and snapshots. Nothing is deleted.</p>
          <Button look="danger" icon={Trash2} busy={remove.isPending} onClick={() => setConfirming(true)}>
            Move to the trash
          </Button>
        </li>
      </ul>
      {confirming && (
        <Confirm
          title={`Move ${app.name} to the trash?`}
          verb="Move to the trash"
          danger
          onConfirm={() => remove.mutate({ app: app.id })}
          onClose={() => setConfirming(false)}
        >
          Any change in progress is stopped, and its permissions end. You can restore the app from the trash, at the
          foot of All apps.
        </Confirm>
      )}
    </Section>
  );
}
