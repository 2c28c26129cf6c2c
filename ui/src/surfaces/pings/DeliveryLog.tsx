// What was sent where, and what came of it.

import { BellOff } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Answered, Empty } from "../../kit/states";
import { Outcome } from "./words";

const AT_FIRST = 8;

export function DeliveryLog() {
  const [whole, setWhole] = useState(false);
  return (
    <Section title="Delivery log" about="Every ping, and whatever else went to a channel.">
      <Answered query={useAnswer("ping_log", {})}>
        {(log) =>
          log.length === 0 ? (
            <div className="card">
              <Empty icon={BellOff} title="Nothing has been sent yet." />
            </div>
          ) : (
            <div className="card rows deliveries">
              {(whole ? log : log.slice(0, AT_FIRST)).map(({ id, at, place, what, outcome, note }) => (
                <div key={id}>
                  <Outcome is={outcome} />
                  <div className="grow">
                    {what} to {place}
                    {outcome !== "sent" && <p className="soft">{note}</p>}
                  </div>
                  <span className="faint digits">{moment(at)}</span>
                </div>
              ))}
              {!whole && log.length > AT_FIRST && (
                <Button look="quiet" className="show-more" onClick={() => setWhole(true)}>
                  Show all {log.length}
                </Button>
              )}
            </div>
          )
        }
      </Answered>
    </Section>
  );
}
