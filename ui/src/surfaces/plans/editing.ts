// The person's edits to one plan. The host validates each, and its refusal stays beside the step that was touched.

import { useEffect, useState } from "react";
import type { OpenPlan, PlanEdit, PlanOwner, StepId } from "../../api/bindings";
import { useCommand } from "../../api/hooks";

export type Editing = ReturnType<typeof useEditing>;

/** For each plan with a form open, the way to draw the person's eye to it. */
const openForms = new Map<string, () => void>();

/** A plan that started now would drop what is typed in its form, so the form says so instead. */
export function isHeldByForm(owner: PlanOwner): boolean {
  const object = openForms.get(JSON.stringify(owner));
  object?.();
  return !!object;
}

export function useEditing({ owner, plan, working }: OpenPlan) {
  const [form, setForm] = useState<StepId | "new" | null>(null);
  const edit = useCommand("plan_edit", { showsFailure: true });
  const tried = edit.variables?.edit;
  const touched = !tried || tried.kind === "keep_going" ? null : tried.kind === "add" ? "new" : tried.step;
  const allowed = !working && (plan.state === "proposed" || plan.state === "stopped");
  const [held, setHeld] = useState(0);
  const key = JSON.stringify(owner);
  const isOpen = allowed && (form === "new" || plan.steps.some(({ id }) => id === form));
  useEffect(() => {
    if (!isOpen) return;
    openForms.set(key, () => setHeld((times) => times + 1));
    return () => void openForms.delete(key);
  }, [isOpen, key]);
  return {
    allowed,
    /** How often the open form has held the plan back. */
    held,
    busy: edit.isPending,
    /** The step whose form is open. */
    form: allowed ? form : null,
    openForm: (step: typeof form) => {
      edit.reset();
      setHeld(0);
      setForm(step);
    },
    apply: (change: PlanEdit, onSuccess?: () => void) => edit.mutate({ owner, edit: change }, { onSuccess }),
    /** With no step, it is of the plan as a whole. */
    refusalOf: (step: typeof form) => (allowed && step === touched ? edit.error?.message : undefined),
  };
}
