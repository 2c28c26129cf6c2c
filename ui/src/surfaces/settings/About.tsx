// Which build this is, and updating it.

import { Download, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { AboutBuild } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Notice, Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";

export function About() {
  return (
    <Answered query={useAnswer("about", {})}>
      {(about) => (
        <>
          <Section title="This build">
            <div className="card rows">
              <div>
                <span>Whittle {about.version}</span>
                <span className="grow faint">
                  {about.signed && "It takes only updates that bear the same signature"}
                </span>
                {about.signed ? <Status is="ok">Signed</Status> : <Status is="info">Unsigned</Status>}
              </div>
            </div>
          </Section>
          {about.obstacle ? (
            <Section title="Updates">
              <Notice is="off">{about.obstacle}</Notice>
            </Section>
          ) : (
            <Updates {...about} />
          )}
          <Section title="Licences">
            <p className="soft">
              Whittle is under the MIT licence. Those of the libraries in it are{" "}
              {about.licences ? (
                <>
                  in <code>{about.licences}</code>.
                </>
              ) : (
                <>
                  with their sources, which <code>Cargo.lock</code> and <code>package-lock.json</code> list.
                </>
              )}
            </p>
          </Section>
        </>
      )}
    </Answered>
  );
}

function Updates({ checksDaily, checkedAt, found, failure, step }: AboutBuild) {
  const check = useCommand("update_check", {
    says: ({ found }) => (found ? `Whittle ${found} is available` : "Whittle is up to date"),
    showsFailure: true,
  });
  const daily = useCommand("update_daily_set", {
    says: (_, { on }) => (on ? "Whittle will check once a day" : "Whittle will check only when you ask"),
  });
  const checkNow = (
    <Button data-command="Check for updates" busy={check.isPending} disabled={!!step} onClick={() => check.mutate({})}>
      Check now
    </Button>
  );
  return (
    <Section
      title="Updates"
      about="A check sends nothing about you or your apps. Nothing is installed until you say so."
      actions={checkNow}
    >
      {failure && <Notice is="fail">{failure}</Notice>}
      {found && <Found version={found} step={step} />}
      <div className="card rows">
        <div>
          <span>Last check</span>
          <span className="grow faint">{checkedAt === null ? "Never" : moment(checkedAt)}</span>
          {checkedAt === null ? <Status is="not_run" /> : !found && <Status is="ok">Up to date</Status>}
        </div>
        <label>
          <input
            type="checkbox"
            aria-label="Check daily"
            checked={checksDaily}
            onChange={(event) => daily.mutate({ on: event.target.checked })}
          />
          <span>Check daily</span>
          <span className="grow faint">One notification for each new version</span>
          {checksDaily ? <Status is="ok">On</Status> : <Status is="off" />}
        </label>
      </div>
    </Section>
  );
}

function Found({ version, step }: { version: string; step: AboutBuild["step"] }) {
  const [held, setHeld] = useState(false);
  const install = useCommand("update_install", { says: "Whittle is restarting", showsFailure: true });
  const stop = useCommand("update_stop");
  const start = (interrupt: boolean) =>
    install.mutate(
      { version, interrupt },
      {
        onError: ({ code, message }) => {
          if (code === "held") setHeld(true);
          if (code === "cancelled") toast("info", message);
        },
      },
    );
  const ready = step?.kind === "ready";
  const verb = ready ? "Restart" : "Install and restart";
  // One button in one place, so that it keeps the focus.
  const button =
    step?.kind === "downloading" ? (
      <Button onClick={() => stop.mutate({})}>Stop</Button>
    ) : (
      <Button
        look="primary"
        icon={ready ? RotateCcw : Download}
        busy={install.isPending || step?.kind === "installing"}
        onClick={() => start(false)}
      >
        {verb}
      </Button>
    );
  return (
    <>
      <div className="card rows">
        <div>
          <span role="status">{saying(version, step)}</span>
          {step?.kind === "downloading" ? (
            <progress className="grow" max={100} value={step.percent} aria-label="Downloaded" />
          ) : (
            <span className="grow" />
          )}
          {button}
        </div>
      </div>
      {held && (
        <Confirm
          title="Stop the work that is under way?"
          verb={`${verb} anyway`}
          danger
          onConfirm={() => start(true)}
          onClose={() => setHeld(false)}
        >
          Whittle is at work on something, such as a build, an answer or an import, and a restart cuts that short. To
          let it finish, cancel and come back afterwards.
        </Confirm>
      )}
    </>
  );
}

function saying(version: string, step: AboutBuild["step"]): string {
  switch (step?.kind) {
    case "downloading":
      return `Downloading Whittle ${version}`;
    case "installing":
      return `Installing Whittle ${version}. You may be asked for your password`;
    case "ready":
      return `Whittle ${version} is ready, and needs a restart`;
    default:
      return `Whittle ${version} is available`;
  }
}
