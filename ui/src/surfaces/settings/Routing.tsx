// For each classification, the routes that may see it, and what this machine takes away from that.

import { RotateCw } from "lucide-react";
import type { Location, ModelSettings, PolicySummary, RouteSummary } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Notice, Status } from "../../kit/Status";
import { CLASSIFICATIONS, LOCATIONS } from "../../kit/words";
import { address } from "../../shell/place";

const RULED_OUT = "Ruled out on this machine";
const MACHINES = { personal: "Personal machine", work: "Work machine" };

type Props = { settings: ModelSettings };

export function Routing({ settings }: Props) {
  return (
    <>
      <PolicyMistake settings={settings} />
      {settings.policies.map((policy) => (
        <Policy key={policy.classification} policy={policy} settings={settings} />
      ))}
      <Machine settings={settings} />
    </>
  );
}

export function PolicyMistake({ settings }: Props) {
  return (
    settings.policyError && (
      <Notice is="fail" word="Nothing is sent" actions={<ReadAgain />}>
        {settings.policyError.message}
      </Notice>
    )
  );
}

function ReadAgain() {
  return (
    <Button icon={RotateCw} onClick={() => catchUp({ kind: "config" })}>
      Read again
    </Button>
  );
}

function Policy({ policy, settings: { routes, policyError } }: Props & { policy: PolicySummary }) {
  const { classification, allow, allowed, narrowed, forwarded, clients } = policy;
  const { label, meaning } = CLASSIFICATIONS[classification];
  const set = useCommand("policy_set", { says: `Routing for ${label} saved` });
  const isPrivate = classification === "private_sensitive";
  const forwards = ({ kind, location }: RouteSummary) => kind === "ollama" && location === "local" && !isPrivate;
  const listable = routes.filter((route) => route.location === "cloud" || forwards(route)).map(({ name }) => name);
  // A box shows what config.toml says, and the status what holds after routing.local.toml.
  const isListed = (name: string) => !isPrivate && (allow?.includes(name) ?? classification === "low_sensitive");
  const toggle = (name: string) =>
    set.mutate({ classification, allow: listable.filter((each) => isListed(each) !== (each === name)) });
  const yes = (isCloud: boolean) => (
    <Status is="ok">{isCloud && classification === "internal" ? "With your yes" : "Allowed"}</Status>
  );
  const off = (isRuledOut: boolean) => <Status is="off">{isRuledOut ? RULED_OUT : "Not allowed"}</Status>;
  const row = (name: string, title: string, location: Location, isAllowed: boolean, isRuledOut: boolean) => (
    <label key={title}>
      <input
        type="checkbox"
        aria-label={`Allow ${title} for ${label}`}
        checked={location === "local" || isListed(name)}
        disabled={location === "local" || isPrivate}
        onChange={() => toggle(name)}
      />
      <span className="clip">{title}</span>
      <span className="grow faint">{LOCATIONS[location]}</span>
      {isAllowed ? yes(location === "cloud") : off(isRuledOut)}
    </label>
  );
  return (
    <Section title={label} about={meaning}>
      <div className="card rows">
        {routes.flatMap((route) => {
          const { name, location } = route;
          return [
            row(name, name, location, allowed.includes(name), narrowed.includes(name)),
            forwards(route) &&
              row(name, `${name}’s cloud models`, "cloud", forwarded.includes(name), isListed(name) && !policyError),
          ];
        })}
        {routes.length === 0 && (
          <p className="soft">
            No routes yet.
            <a className="link" href={address({ at: "settings", page: "models" })}>
              Add one in Models
            </a>
          </p>
        )}
        {!isPrivate && (
          <div>
            <span className="grow soft">MCP clients, which count as a cloud route</span>
            {clients ? yes(true) : off(!policyError)}
          </div>
        )}
      </div>
    </Section>
  );
}

function Machine({ settings: { machine, hasLocalRouting, localRoutingPath } }: Props) {
  return (
    <Section
      title="This machine"
      about="A file of its own can narrow the policy above, and mark the machine personal or work."
      actions={<ReadAgain />}
    >
      <div className="card rows">
        <div>
          <code className="grow clip" title={localRoutingPath}>
            {localRoutingPath}
          </code>
          {machine && <span className="badge">{MACHINES[machine]}</span>}
          {!hasLocalRouting && <Status is="off">No such file</Status>}
        </div>
        {!hasLocalRouting && (
          <pre className="mono soft">
            {'# For example:\nmachine = "work"\n\n[policy.internal]\ncloud = false  # local routes only'}
          </pre>
        )}
      </div>
    </Section>
  );
}
