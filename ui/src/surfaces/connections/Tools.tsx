// A connection's tools. New and changed ones are reviewed together, and a reviewed one is changed on the spot.

import { Wrench } from "lucide-react";
import { useState } from "react";
import type { Connection, ConnectionTool, ToolAccess } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { Status } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";

const ACCESS = { read: "Read", asks: "Asks", off: "Off" };
const SAID = { read: "runs without asking", asks: "asks first", off: "is off" };
const TO_REVIEW =
  "Each asks until you save. Choose Read only for a tool that changes nothing and sends nothing elsewhere.";
/** Saving covers only the tools that are on the screen. */
const AT_ONCE = 50;
const SEARCHED_FROM = 16;

export function Tools({ connection: { id, state } }: { connection: Connection }) {
  return (
    <Answered query={useAnswer("connection_tools", { connection: id })}>
      {(tools) =>
        tools.length > 0 ? (
          <Listed connection={id} tools={tools} />
        ) : (
          <Empty
            icon={Wrench}
            title={state === "ok" ? "It has no tools." : "Its tools appear once it has passed a test."}
          />
        )
      }
    </Answered>
  );
}

function Listed({ connection, tools }: { connection: number; tools: ConnectionTool[] }) {
  const [search, setSearch] = useState("");
  // By hash, so that a choice does not pass to a tool that changes meanwhile.
  const [chosen, setChosen] = useState<Record<string, ToolAccess>>({});
  const save = useCommand("connection_review", {
    says: (_, { verdicts }) => `Reviewed ${counted(verdicts.length, "tool")}`,
  });
  const change = useCommand("connection_review", {
    says: (_, { verdicts }) => verdicts.map(({ name, access }) => `${name} ${SAID[access]}`).join(),
  });
  const found = tools.filter(({ name, description }) => hasWords(`${name} ${description}`, search));
  const isWaiting = ({ review, access }: ConnectionTool) => review !== "reviewed" && access !== "off";
  const [waiting, settled] = [found.filter(isWaiting), found.filter((tool) => !isWaiting(tool))];
  const choiceFor = (tool: ConnectionTool) => chosen[tool.hash] ?? tool.suggested;
  const verdict = ({ name, hash }: ConnectionTool, access: ToolAccess) => ({ name, hash, access });
  const verdicts = waiting.slice(0, AT_ONCE).map((tool) => verdict(tool, choiceFor(tool)));
  const tally = (access: ToolAccess) => verdicts.filter((one) => one.access === access).length;
  return (
    <>
      {(tools.length >= SEARCHED_FROM || search) && (
        <input
          className="input"
          aria-label="Search tools"
          placeholder={`Search ${counted(tools.length, "tool")}`}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {found.length === 0 && <Empty icon={Wrench} title="No tool has those words." />}
      {waiting.length > 0 && (
        <Section title={`${counted(waiting.length, "tool")} to review`} about={TO_REVIEW}>
          <div className="card">
            <ToolList
              tools={waiting}
              access={choiceFor}
              onChange={({ hash }, to) => setChosen({ ...chosen, [hash]: to })}
            />
            <div className="line connection-save">
              <span className="grow soft">
                {tally("read")} will run without asking, {tally("asks")} will ask
                {tally("off") > 0 && `, ${tally("off")} off`}
              </span>
              <Button look="primary" busy={save.isPending} onClick={() => save.mutate({ connection, verdicts })}>
                Save review
              </Button>
            </div>
          </div>
        </Section>
      )}
      {settled.length > 0 && (
        <Section title="Reviewed" about="If the server changes one of these, it asks again.">
          <div className="card">
            <ToolList
              tools={settled}
              access={(tool) => tool.access}
              onChange={(tool, to) => change.mutate({ connection, verdicts: [verdict(tool, to)] })}
            />
          </div>
        </Section>
      )}
    </>
  );
}

type ListProps = {
  tools: ConnectionTool[];
  access: (tool: ConnectionTool) => ToolAccess;
  onChange: (tool: ConnectionTool, access: ToolAccess) => void;
};

function ToolList({ tools, access, onChange }: ListProps) {
  return (
    <ul className="rows">
      {tools.slice(0, AT_ONCE).map((tool) => (
        <li key={tool.name} className="connection-tool">
          <div className="line">
            <p className="grow line wrap">
              <code>{tool.name}</code>
              {tool.review === "changed" && <Status is="warn">Changed</Status>}
              {tool.claim && <span className="faint">Says that it {tool.claim}</span>}
            </p>
            <Segments of={tool.name} choices={ACCESS} value={access(tool)} onChange={(to) => onChange(tool, to)} />
          </div>
          <About tool={tool} />
        </li>
      ))}
      {tools.length > AT_ONCE && <li className="faint">And {tools.length - AT_ONCE} more. Search to find one.</li>}
    </ul>
  );
}

/** A review lets a model read these words, so they are shown whole until then. */
function About({ tool: { description, schema, review, was } }: { tool: ConnectionTool }) {
  const [isOpen, setOpen] = useState(false);
  const isFolded = review === "reviewed" && !isOpen;
  return (
    <>
      <p className={isFolded ? "soft clip" : "soft prose"}>{description.trim() || "It has no description."}</p>
      {was !== null && <p className="faint prose">It used to say: {was}</p>}
      {review === "changed" && was === null && <p className="faint">Its input or its hints have changed.</p>}
      {!isFolded &&
        notesIn(schema).map((note) => (
          <p key={note} className="faint prose">
            {note}
          </p>
        ))}
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="faint">{review === "reviewed" ? "Details" : "Schema"}</summary>
        {isOpen && <pre>{JSON.stringify(schema, null, 2)}</pre>}
      </details>
    </>
  );
}

/** What a schema says of its parts, such as "path: The file to read". */
function notesIn(schema: unknown, part = "input"): string[] {
  const notes = Object.entries(typeof schema === "object" && schema ? schema : {}).flatMap(([key, value]) =>
    key === "description" && typeof value === "string" ? [`${part}: ${value}`] : notesIn(value, key),
  );
  return [...new Set(notes)];
}
