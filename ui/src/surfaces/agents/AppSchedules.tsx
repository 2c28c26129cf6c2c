// A list of schedules, and those of one app.

import { useState } from "react";
import type { Automation } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { GradualRows } from "../../kit/gradual";
import { Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { AutomationRow } from "./AutomationRow";
import { ScheduleDialog } from "./ScheduleDialog";

/** The same before and after a proposal is turned on, so its row keeps the focus. */
const keyOf = ({ work, input }: Automation) => JSON.stringify([work, input]);

export function AutomationList({ all, opened }: { all: Automation[]; opened?: number }) {
  const [open, setOpen] = useState(opened);
  const linked = all.find(({ id }) => id === opened);
  return (
    <GradualRows name="schedules" always={linked && keyOf(linked)} aria-label="Schedules">
      {all.map((automation) => (
        <AutomationRow
          key={keyOf(automation)}
          automation={automation}
          open={automation.id === open}
          onToggle={() => setOpen(automation.id === open ? undefined : (automation.id ?? undefined))}
        />
      ))}
    </GradualRows>
  );
}

/** Draws nothing if there are none. `offered` keeps to the proposals that were never turned on, as notices. */
export function AppSchedules({ app, offered }: { app: string; offered?: boolean }) {
  const all = useAnswer("automations", {}).data ?? [];
  const own = all.filter(({ work }) => work.kind === "operation" && work.app === app);
  if (offered) return own.filter(({ id }) => id === null).map((it) => <Offer key={keyOf(it)} automation={it} />);
  return (
    own.length > 0 && (
      <Section
        title="Schedules"
        about="One that you turn on runs without asking, until what the app can reach changes."
      >
        <AutomationList all={own} />
      </Section>
    )
  );
}

function Offer({ automation }: { automation: Automation }) {
  const [editing, setEditing] = useState(false);
  const { work, title, words } = automation;
  const decline = useCommand("automation_decline", { says: "It stays off. You can turn it on in Agents." });
  const choices = (
    <>
      <Button look="quiet" aria-label={`Leave ${title} off`} onClick={() => decline.mutate({ work })}>
        Leave off
      </Button>
      <Button aria-label={`Turn on ${title}`} onClick={() => setEditing(true)}>
        Turn on…
      </Button>
    </>
  );
  return (
    <>
      <Notice is="off" actions={choices}>
        {title} <span className="soft">· {words}</span>
      </Notice>
      {editing && <ScheduleDialog automation={automation} onClose={() => setEditing(false)} />}
    </>
  );
}
