// What can be done about a budget's alert in Needs you.

import type { BudgetKind } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { address } from "../../shell/place";

export function BudgetActions({ budget }: { budget: BudgetKind }) {
  const dismiss = useCommand("budget_dismiss", { says: "Dismissed" });
  return (
    <>
      <Button onClick={() => dismiss.mutate({ budget })}>Dismiss</Button>
      <a className="button" href={address({ at: "costs" })}>
        Open Costs
      </a>
    </>
  );
}
