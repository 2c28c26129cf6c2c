// The setting that hides every surface but Apps.

import { Section } from "../../kit/layout";
import { useStore } from "../../kit/store";
import { scope } from "../../shell/scope";
import { appsOnly } from "./appsOnly";

export function AppsOnlySetting() {
  const turn = (on: boolean) => {
    // The selector goes too, and would leave no way back to the other projects' apps.
    if (on) scope.set(null);
    appsOnly.set(on);
  };
  return (
    <Section title="Surfaces">
      <div className="card rows">
        <label>
          <input type="checkbox" checked={useStore(appsOnly)} onChange={(event) => turn(event.target.checked)} />
          <span className="grow">
            <strong>Show only Apps</strong>
            <p className="soft">
              Hides the briefing, Projects, Library, the Lab and Agents. Nothing in them is lost, and bots and
              automations go on.
            </p>
          </span>
        </label>
      </div>
    </Section>
  );
}
