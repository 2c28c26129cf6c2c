// The examples of a draft. One that was changed or removed takes back a promise, so it lies open.

import "./review.css";
import type { ExampleChange, ExampleState } from "../../api/bindings";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";
import { differing } from "./differing";

const ORDER: ExampleState[] = ["removed", "changed", "new"];

export function Examples({ examples }: { examples: ExampleChange[] }) {
  const steady = examples.filter(({ state, passes }) => state === "same" && passes);
  const broken = examples.filter(({ state, passes }) => state === "same" && !passes);
  const notable = [...broken, ...ORDER.flatMap((state) => examples.filter((example) => example.state === state))];
  return (
    <Section title="Examples">
      {examples.length === 0 ? (
        <p className="soft">This app has none.</p>
      ) : (
        <ul className="card rows examples">
          {notable.map((example) => (
            <Example key={example.name} example={example} />
          ))}
          {steady.length > 0 && (
            <li>
              <details className="folded">
                <summary>
                  <Status is="ok">{`${counted(steady.length, "earlier example")} still ${steady.length === 1 ? "passes" : "pass"}`}</Status>
                </summary>
                <ul className="stack soft">
                  {steady.map(({ name }) => (
                    <li key={name}>{name}</li>
                  ))}
                </ul>
              </details>
            </li>
          )}
        </ul>
      )}
    </Section>
  );
}

function verdictOf({ state, passes, failsOnLive }: ExampleChange): string {
  if (state === "removed") return passes ? "It would still pass" : "It would no longer pass";
  if (!passes) return "Fails on the draft";
  return failsOnLive ? "Fails on the live app, passes on the draft" : "Passes on the live app too";
}

function Example({ example }: { example: ExampleChange }) {
  const { name, state, passes, before, after } = example;
  const is = state === "removed" ? "warn" : !passes ? "fail" : state === "new" ? "ok" : "warn";
  return (
    <li>
      <p className="line wrap">
        <Status is={is}>{state === "same" ? "Broken" : humanise(state)}</Status>
        <span className="faint">{verdictOf(example)}</span>
      </p>
      {before || after ? (
        <details className="folded" open={state !== "new"}>
          <summary>{name}</summary>
          <BeforeAndAfter before={before} after={after} />
        </details>
      ) : (
        <p>{name}</p>
      )}
    </li>
  );
}

export function BeforeAndAfter({ before, after }: Pick<ExampleChange, "before" | "after">) {
  if (!before || !after) return <pre>{before ?? after}</pre>;
  return (
    <>
      <Lines label="Before" side="removed" lines={differing(before, after)} />
      <Lines label="After" side="added" lines={differing(after, before)} />
    </>
  );
}

function Lines({ label, side, lines }: { label: string; side: "added" | "removed"; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <figure>
      <figcaption className="faint">{label}</figcaption>
      <pre className={side}>{lines.join("\n")}</pre>
    </figure>
  );
}
