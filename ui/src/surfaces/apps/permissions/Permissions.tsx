// What an app may reach: all of it on a screen of its own, and above its pages whatever it still lacks.

import "./permissions.css";
import { ShieldCheck } from "lucide-react";
import type { App, AppPermissions } from "../../../api/bindings";
import { useAnswer, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Section } from "../../../kit/layout";
import { Notice, Status } from "../../../kit/Status";
import { Answered, Empty } from "../../../kit/states";
import { address } from "../../../shell/place";
import { AppSchedules } from "../../agents/AppSchedules";
import { AboutApp } from "../../data/AboutApp";
import { PermissionRow } from "./PermissionRow";

export function Permissions({ app }: { app: string }) {
  const answer = useAnswer("permissions", { app });
  return (
    <AboutApp id={app} title="Permissions">
      {({ name }) => (
        <>
          <Answered query={answer}>
            {(shown) =>
              shown.permissions.length === 0 ? (
                <div className="card">
                  <Empty icon={ShieldCheck} title={`${name} asks for nothing. It reaches only its own data.`} />
                </div>
              ) : (
                <Section
                  title="Outside its own data"
                  about="It can do these and nothing else. Revoking one holds at once."
                  actions={<GrantAll app={app} shown={shown} />}
                >
                  <ul className="card rows permissions">
                    {shown.permissions.map((permission) => (
                      <PermissionRow key={permission.id} app={app} shown={shown} permission={permission} />
                    ))}
                  </ul>
                </Section>
              )
            }
          </Answered>
          <AppSchedules app={app} />
        </>
      )}
    </AboutApp>
  );
}

export function Lacking({ app: { id, name, schedules } }: { app: App }) {
  const shown = useAnswer("permissions", { app: id }).data;
  if (!shown) return null;
  const lacked = shown.permissions.filter(({ lacks, revoked }) => lacks && !revoked);
  const revoked = shown.permissions.filter(({ revoked }) => revoked);
  const toPermissions = (
    <a className="button" href={address({ at: "permissions", app: id })}>
      Permissions
    </a>
  );
  if (lacked.length === 0) {
    return (
      <>
        {revoked.length > 0 && (
          <Notice is="off" word="Revoked" actions={toPermissions}>
            {revoked.map(({ title }) => title).join("\n")}
          </Notice>
        )}
        {/* Only now, as one that was turned on first would stop when the app was given the rest. */}
        {schedules.length > 0 && <AppSchedules app={id} offered />}
      </>
    );
  }
  return (
    <section className="card lacking" aria-label={`What ${name} still needs`}>
      <header className="line wrap">
        <Status is="needs_you" />
        <p className="grow">{name} cannot do everything until it has these.</p>
        <GrantAll app={id} shown={shown} />
        {toPermissions}
      </header>
      <ul className="rows permissions">
        {lacked.map((permission) => (
          <PermissionRow key={permission.id} app={id} shown={shown} permission={permission} brief />
        ))}
      </ul>
    </section>
  );
}

function GrantAll({ app, shown: { release, permissions } }: { app: string; shown: AppPermissions }) {
  const grant = useCommand("grant", { says: "Granted" });
  const capabilities = permissions.filter(({ lacks, revoked }) => lacks === "grant" && !revoked).map(({ id }) => id);
  if (capabilities.length < 2) return null;
  return (
    <Button busy={grant.isPending} onClick={() => grant.mutate({ app, release, capabilities })}>
      Grant all {capabilities.length}
    </Button>
  );
}
