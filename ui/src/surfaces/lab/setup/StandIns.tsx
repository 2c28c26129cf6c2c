// The connections and apps that a run seems to have, and the fixtures that answer for them.

import { Cable, Trash2 } from "lucide-react";
import { useState } from "react";
import type { StandIn, StandInDetail } from "../../../api/bindings";
import { useAnswer, useCommand } from "../../../api/hooks";
import { Button, IconButton } from "../../../kit/Button";
import { Confirm } from "../../../kit/Dialog";
import { Section } from "../../../kit/layout";
import { Notice } from "../../../kit/Status";
import { Answered, Empty } from "../../../kit/states";
import { counted } from "../../../kit/words";
import type { PartProps } from "./draft";
import { FixtureDialog } from "./FixtureDialog";
import { FieldFailure } from "./parts";

const keyOf = (standIn: StandIn) => JSON.stringify(standIn);

export function StandIns({ experiment, draft: { standIns }, revise, failureAt }: PartProps) {
  const [fixture, setFixture] = useState<string | null>(null);
  return (
    <Section
      title="Stand-ins"
      about="The same tools as the real thing, which a run never touches. Reads come from fixtures."
    >
      <Answered query={useAnswer("stand_ins", { experiment })}>
        {(offers) => (
          <div className="card rows">
            {offers.length === 0 && (
              <Empty icon={Cable} title="Add a connection or an app, and it can be stood in for." />
            )}
            {offers.map((offer) => {
              const others = standIns.filter((standIn) => keyOf(standIn) !== keyOf(offer.standIn));
              const isChosen = others.length < standIns.length;
              return (
                <div key={keyOf(offer.standIn)} className="block set-up-row">
                  <label className="line">
                    <input
                      type="checkbox"
                      checked={isChosen}
                      onChange={() => revise({ standIns: isChosen ? others : [...others, offer.standIn] })}
                    />
                    <span className="grow clip">{offer.title}</span>
                    <span className="faint">{"app" in offer.standIn ? "App" : "Connection"}</span>
                  </label>
                  {isChosen && <Chosen experiment={experiment} standIn={offer.standIn} onOpen={setFixture} />}
                </div>
              );
            })}
          </div>
        )}
      </Answered>
      <FieldFailure
        message={failureAt("stand_ins") ?? standIns.map((_, index) => failureAt(`stand_ins.${index}`)).find(Boolean)}
      />
      {fixture && <FixtureDialog experiment={experiment} name={fixture} onClose={() => setFixture(null)} />}
    </Section>
  );
}

type Props = { experiment: number; onOpen: (fixture: string) => void };

function Chosen({ standIn, ...props }: Props & { standIn: StandIn }) {
  const query = useAnswer("stand_in", { experiment: props.experiment, standIn });
  return <Answered query={query}>{(detail) => <Tools {...props} {...detail} />}</Answered>;
}

function Tools({ experiment, standIn, problem, tools, isSaved, onOpen }: Props & StandInDetail) {
  const start = useCommand("stand_in_fixture", { done: onOpen });
  const keep = useCommand("stand_in_save_tools", { says: "The tool list is beside the fixtures" });
  const [removing, setRemoving] = useState<string | null>(null);
  const remove = useCommand("fixture_remove", { says: "Removed the fixture" });
  return (
    <div className="stack stand-in">
      {problem && <Notice is="warn">{problem}</Notice>}
      <ul>
        {tools.map(({ name, description, write, fixture, answers }) => (
          <li key={name} className="line">
            <span className="grow clip mono" title={description}>
              {name}
            </span>
            <span className="faint">
              {answers > 0 ? counted(answers, "answer") : write ? "Recorded, and answered plausibly" : "No answers yet"}
            </span>
            {fixture && (
              <IconButton label={`Remove the fixture of ${name}`} icon={Trash2} onClick={() => setRemoving(fixture)} />
            )}
            <Button
              look="quiet"
              aria-label={`${fixture ? "Edit" : "Add"} the fixture of ${name}`}
              onClick={() => start.mutate({ experiment, standIn, tool: name })}
            >
              {fixture ? "Edit fixture" : "Add fixture"}
            </Button>
          </li>
        ))}
      </ul>
      {tools.length > 0 && (
        <div className="line">
          <span className="grow faint">
            With its tool list saved, it also runs where the real one is missing, as in CI.
          </span>
          <Button busy={keep.isPending} onClick={() => keep.mutate({ experiment, standIn })}>
            {isSaved ? "Save the list again" : "Save the list"}
          </Button>
        </div>
      )}
      {removing && (
        <Confirm
          title="Remove this fixture?"
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ experiment, name: removing })}
          onClose={() => setRemoving(null)}
        >
          fixtures/{removing} is deleted for good, with its answers.
        </Confirm>
      )}
    </div>
  );
}
