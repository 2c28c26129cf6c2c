// Settings: what may run without asking, and the way to end that.

import { ShieldCheck } from "lucide-react";
import type { GivenAnswer, Place } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Answered, Empty } from "../../kit/states";

const PLACES: Record<Place, string> = {
  window: "in the window",
  command_line: "on the command line",
  tray: "in the tray",
  notification: "in a notification",
  mcp_client: "in the MCP client",
};

export function StandingAnswers() {
  const apps = useAnswer("apps", {}).data;
  const nameOf = ({ app, toolbox }: GivenAnswer) => toolbox ?? apps?.find(({ id }) => id === app)?.name ?? app ?? "";
  return (
    <Answered query={useAnswer("standing_answers", {})}>
      {(answers) =>
        answers.length === 0 ? (
          <div className="card">
            <Empty icon={ShieldCheck} title="No standing answers. “Always allow” on an approval gives one." />
          </div>
        ) : (
          [...new Set(answers.map(nameOf))].map((name) => (
            <Section key={name} title={name}>
              <ul className="card rows">
                {answers
                  .filter((answer) => nameOf(answer) === name)
                  .map((answer) => (
                    <Given key={answer.id} answer={answer} />
                  ))}
              </ul>
            </Section>
          ))
        )
      }
    </Answered>
  );
}

function Given({ answer }: { answer: GivenAnswer }) {
  const revoke = useCommand("standing_revoke", { says: "Revoked. You will be asked again." });
  const operations = answer.operations.join(", ");
  return (
    <li>
      <div className="grow">
        <h3>{answer.app === null ? <code>{operations}</code> : answer.description}</h3>
        <p className="soft">
          {answer.asker}, until {answer.until === null ? "you revoke it" : moment(answer.until)}
        </p>
        <p className="faint">
          {answer.app !== null && (
            <>
              <code>{operations}</code> ·{" "}
            </>
          )}
          Allowed {PLACES[answer.place]}, {moment(answer.givenAt)}
        </p>
      </div>
      <Button busy={revoke.isPending} onClick={() => revoke.mutate({ answer: answer.id })}>
        Revoke
      </Button>
    </li>
  );
}
