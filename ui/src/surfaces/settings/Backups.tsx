// The folder that backups go to, the backups in it, and restoring the whole root from one.

import { FolderOpen, HardDrive, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { Backup, BackupStatus } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Notice, Status, type StatusName } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";
import { counted, fileSize } from "../../kit/words";
import { Entries } from "../data/Entries";
import { backupAge } from "../data/words";

export function Backups() {
  return (
    <Answered query={useAnswer("backup_status", {})}>
      {(status) => (
        <>
          <Folder status={status} />
          <Made status={status} />
        </>
      )}
    </Answered>
  );
}

function health({ folder, running, failure, overdue, lastAt }: BackupStatus): StatusName {
  if (!folder) return "off";
  if (running) return "running";
  if (overdue) return "warn";
  return lastAt === null ? "not_run" : failure ? "info" : "ok";
}

function Folder({ status }: { status: BackupStatus }) {
  const { folder, failure } = status;
  const set = useCommand("backup_folder_set", {
    done: (now) => now && toast("ok", now.folder ? `Backups go to ${now.folder}` : "Backups are off. None was deleted"),
  });
  return (
    <Section title="Folder">
      <ul className="card rows entries">
        <li>
          <span className="tile">
            <HardDrive />
          </span>
          <div className="grow">
            <p className={folder ? "mono" : undefined}>{folder ?? "Choose a folder, best on another drive."}</p>
            <Status is={health(status)}>{backupAge(status)}</Status>
          </div>
          <div className="line">
            {folder && (
              <Button look="quiet" onClick={() => set.mutate({ off: true })}>
                Turn off
              </Button>
            )}
            <Button
              look={folder ? "plain" : "primary"}
              icon={FolderOpen}
              data-command="Choose the backup folder"
              busy={set.isPending}
              onClick={() => set.mutate({})}
            >
              {folder ? "Change…" : "Choose a folder…"}
            </Button>
          </div>
          {failure && (
            <Notice is="warn">
              {failure.message}
              <p className="faint">Last tried {moment(failure.at)}</p>
            </Notice>
          )}
        </li>
      </ul>
    </Section>
  );
}

function Made({ status }: { status: BackupStatus }) {
  const backups = useAnswer("backups", {});
  const backUp = useCommand("backup_now", {
    done: ({ apps, problems }) =>
      problems.length > 0
        ? toast("fail", `Backed up, but not everything. ${problems.join(" ")}`)
        : toast("ok", `Backed up ${counted(apps.length, "app")}, and verified the copy`),
  });
  const restore = useCommand("root_restore", {
    done: (backup) => backup && toast("ok", "The backup is verified. Whittle is restarting to restore it"),
  });
  const [chosen, setChosen] = useState<Backup | null>(null);
  const actions = (
    <>
      <Button look="quiet" busy={restore.isPending && !restore.variables.at} onClick={() => restore.mutate({})}>
        Restore from elsewhere…
      </Button>
      {status.folder && (
        <Button data-command="Back up now" busy={status.running || backUp.isPending} onClick={() => backUp.mutate({})}>
          Back up now
        </Button>
      )}
    </>
  );
  return (
    <Section title="Verified backups" actions={actions}>
      <Answered query={backups}>
        {(backups) => (
          <Entries icon={HardDrive} empty={whyNone(status)}>
            {backups.map((backup) => (
              <li key={backup.path}>
                <Summary backup={backup} />
                <Button
                  icon={RotateCcw}
                  aria-label={`Restore the backup of ${moment(backup.at)}`}
                  busy={restore.isPending && restore.variables.at === backup.at}
                  onClick={() => setChosen(backup)}
                >
                  Restore…
                </Button>
              </li>
            ))}
          </Entries>
        )}
      </Answered>
      <p className="faint">
        Older backups are thinned to one a day, and then one a month. They are not encrypted, and hold no keys.
      </p>
      {chosen && (
        <Confirm
          title={`Restore everything to ${moment(chosen.at)}?`}
          verb="Restore and restart"
          danger
          onConfirm={() => restore.mutate({ at: chosen.at })}
          onClose={() => setChosen(null)}
        >
          {[
            "Every app, all of their data and your settings go back to that moment. Apps and rows added since will no longer be in Whittle.",
            ...chosen.problems,
            "Whittle closes and opens again. What is here now is set aside in a folder, not deleted.",
            "To bring back just one app, restore a snapshot from its History.",
          ].join("\n\n")}
        </Confirm>
      )}
    </Section>
  );
}

function whyNone({ folder, lastAt }: BackupStatus): string {
  if (!folder) return "No backups until you choose a folder.";
  return lastAt === null ? "No backups in this folder yet." : "The backups cannot be found. Is their drive connected?";
}

function Summary({ backup: { path, at, apps, bytes, problems } }: { backup: Backup }) {
  return (
    <div className="grow">
      <h3 className="digits" title={path}>
        {moment(at)}
      </h3>
      <p className="faint facts-line">
        <span title={apps.join(", ")}>{counted(apps.length, "app")}</span>
        <span>{fileSize(bytes)}</span>
        {problems.length > 0 && <Status is="warn">Incomplete</Status>}
      </p>
      {problems.length > 0 && <p className="faint">{problems.join(" ")}</p>}
    </div>
  );
}
