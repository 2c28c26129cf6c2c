// An app's past, and the ways back to it.

import { Camera, RotateCcw } from "lucide-react";
import type { App, ReleaseEntry, Snapshot, SnapshotReason } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { fileSize } from "../../kit/words";
import { AboutApp } from "./AboutApp";
import { Entries } from "./Entries";
import { Prune } from "./Prune";
import { Releases } from "./Releases";
import { type Restoring, useRestore } from "./Restore";

const REASONS: Record<SnapshotReason, string> = {
  daily: "Daily",
  activation: "Before a change to the tables",
  restore: "Before a restore",
  other: "Snapshot",
};

export function History({ app }: { app: string }) {
  return (
    <AboutApp id={app} title="History">
      {(app) => <Past app={app} />}
    </AboutApp>
  );
}

function Past({ app }: { app: App }) {
  const releases = useAnswer("releases", { app: app.id });
  const snapshots = useAnswer("snapshots", { app: app.id });
  const restoring = useRestore(app);
  return (
    <>
      <Section title="Releases" about="Going back changes how the app works, and keeps all of today’s data.">
        <Answered query={releases}>
          {(releases) => <Releases app={app} releases={releases} restoring={restoring} />}
        </Answered>
      </Section>
      <Section
        title="Snapshots"
        about="Copies of the app with its data. A restore first shows what it would drop."
        actions={<Prune app={app} />}
      >
        <Answered query={snapshots}>
          {(snapshots) => (
            <Entries icon={Camera} empty="No snapshots yet. One is taken daily, and before the tables change.">
              {snapshots.map((each) => (
                <SnapshotRow key={each.name} snapshot={each} releases={releases.data} restoring={restoring} />
              ))}
            </Entries>
          )}
        </Answered>
      </Section>
      {restoring.dialog}
    </>
  );
}

type RowProps = { snapshot: Snapshot; releases?: ReleaseEntry[]; restoring: Restoring };

function SnapshotRow({ snapshot, releases, restoring }: RowProps) {
  const { name, at, reason, bytes, release } = snapshot;
  // The same code can have gone live more than once.
  const then = releases?.find((entry) => entry.release === release && entry.at <= at);
  return (
    <li>
      <div className="grow">
        <h3 className="digits">{moment(at)}</h3>
        <p className="faint facts-line">
          <span>{REASONS[reason]}</span>
          {then && <span>Release {then.number}</span>}
          <span>{fileSize(bytes)}</span>
        </p>
      </div>
      {release ? (
        <Button
          icon={RotateCcw}
          aria-label={`Restore the snapshot of ${moment(at)}`}
          busy={restoring.comparing === name}
          onClick={() => restoring.begin(name)}
        >
          Restore…
        </Button>
      ) : (
        <Status is="fail">Damaged</Status>
      )}
    </li>
  );
}
