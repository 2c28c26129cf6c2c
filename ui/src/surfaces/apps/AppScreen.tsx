// A live app, and whatever there is to say above its page.

import type { App } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import { Notice } from "../../kit/Status";
import { useStore } from "../../kit/store";
import { engineerShown } from "../../shell/panels";
import { unproven } from "../build/arrivals";
import { DraftNotice } from "../change/DraftNotice";
import { AppPage } from "./AppPage";

const Lacking = lazily(async () => (await import("./permissions/Permissions")).Lacking);

/** Most apps ask for nothing, and so load and ask nothing more. */
const asksForMore = ({ capabilities, schedules }: App) =>
  [schedules, ...Object.values(capabilities)].flat().some(Boolean);

export function AppScreen({ app, path }: { app: string; path: string }) {
  const about = useAnswer("apps", {}).data?.find(({ id }) => id === app);
  const saidBeside = useStore(engineerShown);
  return (
    <div className="screen wide">
      {!saidBeside && <DraftNotice app={app} path={path} />}
      <Unproven app={app} />
      {about && asksForMore(about) && <Lacking app={about} />}
      <AppPage target={{ app, stage: "live" }} path={path} about={about} />
    </div>
  );
}

function Unproven({ app }: { app: string }) {
  const all = useStore(unproven);
  const criteria = all.find((each) => each.app === app)?.criteria;
  if (!criteria) return null;
  const dismiss = <Button onClick={() => unproven.set(all.filter((each) => each.app !== app))}>Dismiss</Button>;
  return (
    <Notice is="warn" actions={dismiss}>
      This app keeps your records, but nothing shows that it meets these criteria:
      <ul className="bullets soft">
        {criteria.map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </Notice>
  );
}
