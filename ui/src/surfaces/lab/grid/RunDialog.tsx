// The estimate, and the person's yes: to the batch, to its cloud routes, or to one run past a spent budget.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { BatchEstimate, LabGrid } from "../../../api/bindings";
import { ask, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Dialog } from "../../../kit/Dialog";
import { figure } from "../../../kit/locale";
import { Segments } from "../../../kit/Segments";
import { Notice } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { CLASSIFICATIONS, counted, LOCATIONS, modelParts } from "../../../kit/words";
import { isRefused } from "../../build/RouteChoice";
import { CostText } from "../../costs/CostText";
import { Open } from "../../today/Open";
import { Refusals } from "./Refusals";

type Props = { experiment: number; grid: LabGrid; onClose: () => void };

export function RunDialog({ experiment, grid: { lacking, runs }, onClose }: Props) {
  const [scope, setScope] = useState<"lacking" | "all">(lacking > 0 ? "lacking" : "all");
  const [one, setOne] = useState(false);
  const order = { afresh: scope === "all", confirmed: false, one };
  const answer = useQuery({
    ...ask("lab_estimate", { subject: { experiment }, order }),
    placeholderData: keepPreviousData,
    // Spending changes it, so an earlier one is never shown.
    gcTime: 0,
  });
  const start = useCommand("lab_start", { showsFailure: true, done: onClose });
  const estimate = answer.data;
  const routing = estimate?.models.map(({ routing }) => routing) ?? [];
  const unconfirmed = routing.filter(({ verdict }) => verdict === "confirm");
  const isBarred = !estimate || estimate.runs === 0 || !!answer.error || routing.some(isRefused);
  const verb = one ? "Run 1 past the budget" : `Run ${figure(estimate?.runs ?? lacking)}`;
  return (
    <Dialog title={one ? "Run one past the budget?" : "Run this experiment?"} onClose={onClose}>
      <div className="stack lab-estimate">
        {!one && lacking > 0 && lacking < runs && (
          <Segments
            of="Runs"
            choices={{ lacking: `The ${figure(lacking)} lacking`, all: `All ${figure(runs)} again` }}
            value={scope}
            onChange={setScope}
          />
        )}
        <Answered query={answer}>{(estimate) => <Estimate estimate={estimate} />}</Answered>
        {order.afresh && !one && <p className="soft">The new results take the place of all that are in the grid.</p>}
        <Refusals routing={routing} />
        {unconfirmed.length > 0 && (
          <Notice is="needs_you" word="Cloud">
            The variants, the inputs and what the runs read and say will leave this machine, for{" "}
            {unconfirmed.map(({ model }) => model).join(", ")}. Your yes holds for this experiment only.
          </Notice>
        )}
        {estimate?.held && (
          <Notice is="warn" word="Held" actions={<Open place={{ at: "costs" }} label="Open Costs" />}>
            {estimate.held.title}. {estimate.held.detail}
          </Notice>
        )}
        {start.error && (
          <Notice is="warn" word="Not started">
            {start.error.message}
          </Notice>
        )}
        <div className="dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          {estimate?.held ? (
            <Button key="held" disabled={isBarred} busy={answer.isPlaceholderData} onClick={() => setOne(true)}>
              Run one anyway…
            </Button>
          ) : (
            <Button
              look="primary"
              shortcut="mod+enter"
              disabled={isBarred}
              busy={start.isPending || answer.isPlaceholderData}
              onClick={() => start.mutate({ experiment, order: { ...order, confirmed: unconfirmed.length > 0 } })}
            >
              {unconfirmed.length > 0 ? `Send and ${verb.toLowerCase()}` : verb}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}

function Estimate({ estimate: { models, classification, text, warnings } }: { estimate: BatchEstimate }) {
  const { label, meaning } = CLASSIFICATIONS[classification];
  return (
    <>
      <ul className="card rows" aria-label="Models">
        {models.map(({ model, routing: { location }, answers, grades, cost }) => (
          <li key={model}>
            <div className="grow">
              <p className="clip">{modelParts(model).name}</p>
              <p className="faint">
                {[
                  modelParts(model).route,
                  location && LOCATIONS[location],
                  grades && (answers ? "also grades" : "grades"),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            {cost.calls > 0 && <span className="soft digits">{counted(cost.calls, "call")}</span>}
            <CostText cost={cost} />
          </li>
        ))}
      </ul>
      <p>{text}</p>
      <p className="soft">
        <strong>{label}.</strong> {meaning}
      </p>
      {warnings.map((warning) => (
        <Notice key={warning} is="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
