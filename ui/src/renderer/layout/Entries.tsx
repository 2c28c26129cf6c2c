// Settings and views in words, with the way to remove each.

import "./layout.css";
import type { LayoutEntry } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import type { Target } from "../../shell/navigation";

export const NOT_IN_USE = "Each is kept, and works again if what it needs comes back.";

/** Without `target`, nothing can be removed. */
export function Entries({ entries, target }: { entries: LayoutEntry[]; target?: Target }) {
  const remove = useCommand("layout_remove");
  return (
    <ul className="card rows layout-entries">
      {entries.map(({ id, pageTitle, text, missing }) => (
        <li key={JSON.stringify(id)}>
          <div className="grow">
            <p>{text}</p>
            <p className="faint">
              On {pageTitle}. {missing}
            </p>
          </div>
          {target && (
            <Button aria-label={`Remove: ${text}`} onClick={() => remove.mutate({ ...target, setting: id })}>
              Remove
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** For Manage. */
export function AppLayout({ app }: { app: string }) {
  const target = { app, stage: "live" } as const;
  const all = useAnswer("layout", target).data ?? [];
  const [unused, used] = [all.filter(({ missing }) => missing), all.filter(({ missing }) => !missing)];
  return (
    <>
      {used.length > 0 && (
        <Section title="Your layout and views" about="They stay as the app changes.">
          <Entries entries={used} target={target} />
        </Section>
      )}
      {unused.length > 0 && (
        <Section title="Layout and views not in use" about={NOT_IN_USE}>
          <Entries entries={unused} target={target} />
        </Section>
      )}
    </>
  );
}

/** For the review of a draft that has a preview. */
export function AtRisk({ app }: { app: string }) {
  const entries = useAnswer("layout_at_risk", { app }).data ?? [];
  if (entries.length === 0) return null;
  return (
    <Section title="Your layout and views" about={`These would no longer be in use. ${NOT_IN_USE}`}>
      <Entries entries={entries} />
    </Section>
  );
}
