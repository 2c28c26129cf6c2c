// A change's plan in the engineer's panel: its open question first, then its steps and the way to start them.

import type { AppChange } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { address } from "../../shell/place";
import { Asked } from "../build/Interview";
import { Go } from "./Go";
import { PlanProgress, PlanSteps, WithPlan } from "./Steps";

export function PlanPanel({ change: { app, build, plan, questions, working } }: { change: AppChange }) {
  const answer = useCommand("change_send");
  const question = working ? undefined : questions[0];
  return (
    <>
      {question && (
        <Asked
          key={question.text}
          question={question}
          busy={answer.isPending}
          onAnswer={(request) => answer.mutate({ app, message: { request } })}
        />
      )}
      {plan && (
        <WithPlan owner={build === null ? { kind: "change", app } : { kind: "build", build }}>
          {(open) => (
            <>
              <div className="line">
                <PlanProgress open={open} />
                <span className="grow" />
                <a className="link faint" href={address({ at: "backlog" })}>
                  Backlog
                </a>
              </div>
              {working && (
                <p className="soft clip" role="status">
                  {open.note}
                </p>
              )}
              <PlanSteps open={open} />
              {open.plan.state === "proposed" && !question && !working && (
                <div className="plan-start">
                  <Go open={open} look="primary" data-command="Start the plan" says="Plan started">
                    Start the plan
                  </Go>
                </div>
              )}
            </>
          )}
        </WithPlan>
      )}
    </>
  );
}
