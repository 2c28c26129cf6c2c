// An app's releases, going back to one, and what is offered where that cannot be done.

import { Camera, Hammer, Tag, Undo2 } from "lucide-react";
import type { App, ReleaseEntry, WentBack } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { moment } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { askEngineer } from "../change/asking";
import { Entries } from "./Entries";
import { Problems } from "./Problems";
import type { Restoring } from "./Restore";

type Props = { app: App; restoring: Restoring };

export function Releases({ app, releases, restoring }: Props & { releases: ReleaseEntry[] }) {
  const back = useCommand("go_back", {
    done: (went, { number }) => {
      if (went.status === "live") toast("ok", `${app.name} is back at release ${number}, with all of its data`);
    },
  });
  return (
    <>
      <Entries icon={Tag} empty="No release has gone live yet.">
        {releases.map(({ number, release, at, request, live, rewrote }) => (
          <li key={number} aria-current={live || undefined}>
            <span className="release-number digits">{number}</span>
            <div className="grow">
              <p className="request prose" title={request}>
                {request}
              </p>
              <p className="faint facts-line">
                <span className="digits">{moment(at)}</span>
                <code title={release}>{release.slice(0, 7)}</code>
                {rewrote && <span>Rewrote stored values</span>}
              </p>
            </div>
            {live ? (
              <Status is="ok">Live</Status>
            ) : release === app.release ? (
              <span className="faint">Same as live</span>
            ) : (
              <Button
                icon={Undo2}
                aria-label={`Go back to release ${number}`}
                busy={back.isPending && back.variables.number === number}
                onClick={() => back.mutate({ app: app.id, number })}
              >
                Go back
              </Button>
            )}
          </li>
        ))}
      </Entries>
      {back.data?.status === "blocked" && (
        <Blocked app={app} blocked={back.data} restoring={restoring} onClose={back.reset} />
      )}
    </>
  );
}

type BlockedProps = Props & { blocked: Extract<WentBack, { status: "blocked" }>; onClose: () => void };

function Blocked({ app, blocked: { reason, obstacle, repair, snapshot }, restoring, onClose }: BlockedProps) {
  const askForRepair = () => {
    onClose();
    askEngineer(app.id, { request: repair });
  };
  return (
    <Dialog title="Choose another way back" onClose={onClose}>
      <div className="stack broad">
        <div className="stack scrolls">
          <p className="soft">{reason}</p>
          {obstacle.kind === "check_fails" && <Problems problems={obstacle.report.problems} />}
          <ul className="card rows entries">
            <li>
              <span className="tile">
                <Hammer />
              </span>
              <div className="grow">
                <h3>Repair forward</h3>
                <p className="soft">Brings back the old behaviour, and keeps your data.</p>
              </div>
              <Button look="primary" onClick={askForRepair}>
                Ask the engineer
              </Button>
            </li>
            <li>
              <span className="tile">
                <Camera />
              </span>
              <div className="grow">
                <h3>Restore a snapshot</h3>
                <p className="soft">
                  {snapshot
                    ? `Drops what was written since ${moment(snapshot.at)}.`
                    : "There is none left whose data that release can run on."}
                </p>
              </div>
              {snapshot && (
                <Button
                  busy={restoring.comparing === snapshot.name}
                  onClick={() => restoring.begin(snapshot.name, onClose)}
                >
                  See what it drops
                </Button>
              )}
            </li>
          </ul>
        </div>
        <div className="dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
