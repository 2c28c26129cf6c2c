// What an agent is given: its own tools, and stand-ins for connections and apps.

import { Bot } from "lucide-react";
import { useAnswer } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Section } from "../../../kit/layout";
import { Answered, Empty } from "../../../kit/states";
import type { PartProps } from "./draft";
import { FieldFailure } from "./parts";
import { StandIns } from "./StandIns";

export function Tools(props: PartProps) {
  const { draft, revise } = props;
  if (draft.mode === "prompt" && draft.tools.length + draft.standIns.length === 0)
    return (
      <Empty icon={Bot} title="In prompt mode a model has no tools.">
        <Button onClick={() => revise({ mode: "agent" })}>Use agent mode</Button>
      </Empty>
    );
  return (
    <>
      <StandIns {...props} />
      <OwnTools {...props} />
    </>
  );
}

function OwnTools({ draft: { tools }, revise, failureAt }: PartProps) {
  const toggle = (name: string) =>
    revise({ tools: tools.includes(name) ? tools.filter((other) => other !== name) : [...tools, name] });
  return (
    <Section title="The agent’s own tools" about="They reach only a fresh working folder, which is removed afterwards.">
      <Answered query={useAnswer("agent_tools", {})}>
        {(known) => {
          const unknown = tools.filter((name) => !known.some((tool) => tool.name === name));
          return (
            <div className="card rows">
              {[...known, ...unknown.map((name) => ({ name, about: "", absent: "There is no such tool." }))].map(
                ({ name, about, absent }) => (
                  <label key={name} className="set-up-row">
                    <input
                      type="checkbox"
                      checked={tools.includes(name)}
                      disabled={!!absent && !tools.includes(name)}
                      onChange={() => toggle(name)}
                    />
                    <span className="mono set-up-tool">{name}</span>
                    <span className="grow faint">{absent ?? about}</span>
                  </label>
                ),
              )}
            </div>
          );
        }}
      </Answered>
      <FieldFailure
        message={failureAt("tools") ?? tools.map((_, index) => failureAt(`tools.${index}`)).find(Boolean)}
      />
    </Section>
  );
}
