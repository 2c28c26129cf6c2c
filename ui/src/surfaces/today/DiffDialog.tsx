// What last changed in a project or an app, without leaving Today.

import "../review/review.css";
import type { LeftOff } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Answered } from "../../kit/states";
import { address } from "../../shell/place";
import { ProjectDiff } from "../projects/Changes";
import { useFromDisk } from "../projects/fresh";
import { Diff } from "../review/Diff";

export function DiffDialog({ row: { subject, name }, onClose }: { row: LeftOff; onClose: () => void }) {
  return (
    <Dialog title={`Changes in ${name}`} onClose={onClose}>
      <div className="stack today-diff">
        {subject.kind === "app" ? <AppDiff app={subject.app} /> : <ProjectDiff project={subject.project} />}
      </div>
      <div className="dialog-buttons">
        <Button onClick={onClose}>Close</Button>
      </div>
    </Dialog>
  );
}

function AppDiff({ app }: { app: string }) {
  const latest = useFromDisk("app_latest_change", { app });
  return (
    <Answered query={latest}>
      {({ request, files }) => (
        <>
          {request === null ? (
            <p className="soft">
              A draft, which is not live yet.{" "}
              <a className="link" href={address({ at: "review", app, path: "/" })}>
                Review it
              </a>
            </p>
          ) : (
            <p className="soft">The live release: {request}</p>
          )}
          <div>
            <Diff files={files} />
          </div>
        </>
      )}
    </Answered>
  );
}
