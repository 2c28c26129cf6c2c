// A bot's recent check-ins, newest first, each leading to its run in Traces.

import { ChevronRight, History } from "lucide-react";
import type { BotId } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { when } from "../../kit/time";
import { address } from "../../shell/place";
import { Entries } from "../data/Entries";
import { Outcome } from "./words";

export function CheckIns({ bot }: { bot: BotId }) {
  return (
    <Section title="Recent check-ins">
      <Answered query={useAnswer("bot_history", { bot })}>
        {(all) => (
          <Entries icon={History} empty="It has not checked in yet.">
            {all.map((checkIn) => (
              <li key={checkIn.id} className="check-in">
                <Outcome of={checkIn} />
                <span className="digits">{when(checkIn.at)}</span>
                <span className="grow soft">
                  {checkIn.text} {checkIn.byHand && <span className="faint">You ran it</span>}
                </span>
                {checkIn.run !== null && (
                  <a
                    className="line faint"
                    href={address({ at: "traces", run: checkIn.run })}
                    aria-label={`Trace of ${when(checkIn.at)}`}
                  >
                    Trace <ChevronRight />
                  </a>
                )}
              </li>
            ))}
          </Entries>
        )}
      </Answered>
    </Section>
  );
}
