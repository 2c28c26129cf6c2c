// Starts a plan or takes it up again, with a yes first for each cloud route that its steps would newly use.

import { type ComponentProps, useState } from "react";
import type { OpenPlan, PlanDecision } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { modelParts } from "../../kit/words";
import { isHeldByForm } from "./editing";
import { dependantsOf, isSettled, stepsInWords } from "./words";

type Props = ComponentProps<typeof Button> & { open: OpenPlan; decision?: PlanDecision; says?: string };

export function Go({ open: { owner, plan }, decision = "run", says, children, ...button }: Props) {
  const go = useCommand("plan_go", { says });
  const [confirming, setConfirming] = useState(false);
  const dropped = decision === "revert" && plan.stop ? [plan.stop.step, ...dependantsOf(plan, plan.stop.step)] : [];
  const cloud = plan.steps.filter(
    (step) => step.refusal?.code === "unconfirmed" && !isSettled(step) && !dropped.includes(step.id),
  );
  const routes = [...new Set(cloud.map(({ model }) => modelParts(model).route))];
  const send = () => go.mutate({ owner, go: { decision, confirmed: routes } });
  const press = () => {
    if (isHeldByForm(owner)) return;
    if (routes.length > 0) setConfirming(true);
    else send();
  };
  const use = (route: string) => {
    const ids = cloud.filter(({ model }) => modelParts(model).route === route).map(({ id }) => id);
    return `the route “${route}”, for ${stepsInWords(plan, ids)}`;
  };
  return (
    <>
      <Button {...button} busy={go.isPending} onClick={press}>
        {children}
      </Button>
      {confirming && (
        <Confirm title="Send this to a cloud model?" verb="Send" onConfirm={send} onClose={() => setConfirming(false)}>
          Your request and the app’s source will leave this machine, on {routes.map(use).join(", and on ")}. Your rows
          are not sent. This holds for this plan only.
        </Confirm>
      )}
    </>
  );
}
