// The sentence of counts, and the parts of the briefing that its links lead to.

import type { MouseEvent, ReactNode } from "react";
import type { TodaySection, TodayWords } from "../../api/bindings";
import { Section } from "../../kit/layout";
import { address, type Place } from "../../shell/place";

/** The screen that has the whole of each. */
const WHOLE: Record<TodaySection, Place> = {
  needs: { at: "needs" },
  commitments: { at: "week" },
  apps: { at: "apps" },
  left_off: { at: "projects" },
  inbox: { at: "inbox" },
};

/** A part that is empty may not be there, and then the link leads to its screen. */
function reveal(event: MouseEvent, section: TodaySection) {
  const part = document.getElementById(`today-${section}`);
  if (!part) return;
  event.preventDefault();
  part.focus({ preventScroll: true });
  part.scrollIntoView({ block: "start" });
}

export function Sentence({ words }: { words: TodayWords[] }) {
  return (
    <p className="today-sentence soft">
      {words.map(({ text, section }, index) =>
        section ? (
          <a key={index} href={address(WHOLE[section])} onClick={(event) => reveal(event, section)}>
            {text}
          </a>
        ) : (
          text
        ),
      )}
    </p>
  );
}

/** `more` names the link to its screen. */
type PartProps = { of: TodaySection; title: string; more?: string; actions?: ReactNode; children: ReactNode };

export function Part({ of, title, more, actions, children }: PartProps) {
  return (
    <div id={`today-${of}`} className="today-part" tabIndex={-1}>
      <Section title={title} actions={more ? <More to={WHOLE[of]}>{more}</More> : actions}>
        {children}
      </Section>
    </div>
  );
}

export function More({ to, children }: { to: Place; children: string }) {
  return (
    <a className="today-more faint" href={address(to)}>
      {children}
    </a>
  );
}
