// The headings of a screen and of its sections.

import { type ReactNode, useId } from "react";

type Props = { title: string; about?: ReactNode; actions?: ReactNode };

export function Heading({ title, about, actions, lead }: Props & { lead?: ReactNode }) {
  return (
    <header className="line wrap screen-heading">
      {lead}
      <div className="grow">
        <h1>{title}</h1>
        {about && <p className="soft">{about}</p>}
      </div>
      {actions}
    </header>
  );
}

export function Section({ title, about, actions, children }: Props & { children: ReactNode }) {
  const id = useId();
  return (
    <section className="stack" aria-labelledby={id}>
      <header className="line">
        <div className="grow">
          <h2 id={id}>{title}</h2>
          {about && <p className="soft">{about}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}
