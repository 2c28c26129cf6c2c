// The person's edits to one plan. The host validates each, and its refusal stays beside the step that was touched.

import { useState } from "react";
import type { OpenPlan, PlanEdit, StepId } from "../../api/bindings";
import { useCommand } from "../../api/hooks";

export type Editing = ReturnType<typeof useEditing>;

export function useEditing({ owner, plan, working }: OpenPlan) {
  const [form, setForm] = useState<StepId | "new" | null>(null);
  const edit = useCommand("plan_edit", { showsFailure: true });
  const tried = edit.variables?.edit;
  const touched = !tried || tried.kind === "keep_going" ? null : tried.kind === "add" ? "new" : tried.step;
  const allowed = !working && (plan.state === "proposed" || plan.state === "stopped");
  return {
    allowed,
    busy: edit.isPending,
    /** The step whose form is open. */
    form: allowed ? form : null,
    openForm: (step: typeof form) => {
      edit.reset();
      setForm(step);
    },
    apply: (change: PlanEdit, onSuccess?: () => void) => edit.mutate({ owner, edit: change }, { onSuccess }),
    /** With no step, it is of the plan as a whole. */
    refusalOf: (step: typeof form) => (allowed && step === touched ? edit.error?.message : undefined),
  };
}
