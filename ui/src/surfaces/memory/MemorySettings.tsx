// What Ask remembers: the switch, and each fact with where it came from.

import { Brain, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Fact } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { calendarDay } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { address } from "../../shell/place";
import { FactDialog } from "./FactDialog";

const ABOUT = "A conversation gets those at or below its classification.";

export function MemorySettings() {
  const turn = useCommand("memory_turn", { says: (_, { on }) => (on ? "Memory is on" : "Memory is off") });
  return (
    <Answered query={useAnswer("memory", {})}>
      {({ on, facts }) => (
        <>
          <div className="card rows">
            <label>
              <input type="checkbox" aria-label="Use memory" checked={on} onChange={() => turn.mutate({ on: !on })} />
              <span>Use memory</span>
              <span className="grow faint">
                {on ? "Ask proposes facts, and you approve them" : "No model is given a fact"}
              </span>
              {on ? <Status is="ok">On</Status> : <Status is="off" />}
            </label>
          </div>
          <Facts facts={facts} />
        </>
      )}
    </Answered>
  );
}

function Facts({ facts }: { facts: Fact[] }) {
  const [open, setOpen] = useState<Fact | "new" | "clear">();
  const close = () => setOpen(undefined);
  const clear = useCommand("memory_clear", { says: "Forgot every fact" });
  const actions = (
    <>
      {facts.length > 1 && (
        <Button look="quiet" onClick={() => setOpen("clear")}>
          Forget all
        </Button>
      )}
      <Button icon={Plus} onClick={() => setOpen("new")}>
        Add a fact
      </Button>
    </>
  );
  return (
    <Section title="Facts" about={ABOUT} actions={actions}>
      {facts.length === 0 ? (
        <div className="card">
          <Empty icon={Brain} title="No facts yet. With memory on, tell Ask to remember something." />
        </div>
      ) : (
        <ul className="card rows">
          {facts.toReversed().map((fact) => (
            <Row key={fact.id} fact={fact} onEdit={() => setOpen(fact)} />
          ))}
        </ul>
      )}
      {open === "clear" ? (
        <Confirm title="Forget every fact?" verb="Forget all" danger onClose={close} onConfirm={() => clear.mutate({})}>
          All {counted(facts.length, "fact")} go, and cannot be brought back.
        </Confirm>
      ) : (
        open && <FactDialog fact={open === "new" ? undefined : open} onClose={close} />
      )}
    </Section>
  );
}

function Row({
  fact: { id, text, classification, conversation, edited, at },
  onEdit,
}: {
  fact: Fact;
  onEdit: () => void;
}) {
  const forget = useCommand("fact_forget", { says: "Forgotten" });
  return (
    <li>
      <div className="grow">
        <p className="prose">{text}</p>
        <p className="faint">
          {CLASSIFICATIONS[classification].label} ·{" "}
          {conversation === null ? (
            "Written by you"
          ) : (
            <>
              From{" "}
              <a className="link" href={address({ at: "ask", conversation })}>
                a conversation
              </a>
              {edited && ", reworded by you"}
            </>
          )}{" "}
          · {calendarDay(at)}
        </p>
      </div>
      <IconButton label={`Edit “${text}”`} title="Edit" icon={Pencil} onClick={onEdit} />
      <IconButton label={`Forget “${text}”`} title="Forget" icon={Trash2} onClick={() => forget.mutate({ fact: id })} />
    </li>
  );
}
