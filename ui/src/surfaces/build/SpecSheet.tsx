// The spec, on one page.

import type { ReactNode } from "react";
import type { Build, Spec, SpecField, SpecFieldKind } from "../../api/bindings";
import { humanise } from "../../kit/words";
import { AskedList } from "../apps/permissions/Asked";

const KINDS: Record<SpecFieldKind, string> = {
  text: "text",
  markdown: "long text",
  image: "picture",
  link: "link",
  rating: "rating",
  tags: "tags",
  integer: "whole number",
  real: "number",
  money: "money",
  boolean: "yes or no",
  date: "date",
  datetime: "date and time",
  time: "time of day",
  file: "file",
  choice: "choice",
  reference: "link",
};

function describe({ type: kind, choices, references }: SpecField, currency: string | null): string {
  if (choices.length > 0) return choices.join(" / ");
  if (references) return `one of the ${references.replaceAll("_", " ")}`;
  return (kind === "money" && currency) || KINDS[kind];
}

export function SpecSheet({ spec, build: { capabilities, schedules, plan } }: { spec: Spec; build: Build }) {
  return (
    <section className="card spec" aria-label={`Spec of ${spec.name}`}>
      <Part title="Purpose">{spec.purpose}</Part>
      <Part title="Records">
        {spec.records.map(({ name, fields }) => (
          <div key={name}>
            <h3>{humanise(name)}</h3>
            <ul className="spec-fields">
              {fields.map((field) => (
                <li key={field.name}>
                  {humanise(field.name.replace(/_id$/, ""))}{" "}
                  <span className="faint">
                    {describe(field, spec.currency)}
                    {field.required && ", required"}
                  </span>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </Part>
      {spec.pages.length > 0 && (
        <Part title="Pages">
          {spec.pages.map(({ title, shows }) => (
            <p key={title}>
              <strong>{title}</strong> <span className="soft">{shows}</span>
            </p>
          ))}
        </Part>
      )}
      {spec.reminders.length > 0 && (
        <Part title="Reminders">
          <List items={spec.reminders} />
          <p className="faint">Each shows in Needs you, with a notification. They use no model.</p>
        </Part>
      )}
      {/* A plan's steps show the criteria. */}
      {!plan && (
        <Part title="Done when">
          <List items={spec.criteria} />
        </Part>
      )}
      <Part title="Capabilities">
        {capabilities.length > 0 ? (
          <>
            <AskedList capabilities={capabilities} />
            <p className="faint">Approving grants these and no others. You can revoke each at any time.</p>
          </>
        ) : (
          "None. It reaches only its own data."
        )}
      </Part>
      {schedules.length > 0 && (
        <Part title="Schedules">
          <List items={schedules.map(humanise)} />
          <p className="faint">Nothing runs by itself until you turn it on.</p>
        </Part>
      )}
      {spec.nonGoals.length > 0 && (
        <Part title="Left out">
          <List items={spec.nonGoals} />
        </Part>
      )}
    </section>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="spec-part">
      <h2>{title}</h2>
      <div className="stack">{children}</div>
    </div>
  );
}

function List({ items }: { items: string[] }) {
  return (
    <ul className="bullets">
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
