// Whether a request becomes a plan. The engineer decides, unless the person does.

import { ListTodo } from "lucide-react";
import type { Approach } from "../../api/bindings";
import { Select } from "../../kit/fields";

const LABELS: Record<Approach, string> = { either: "Plan if large", planned: "Plan first", direct: "No plan" };
const CHOICES = (Object.keys(LABELS) as Approach[]).map((value) => ({ value, label: LABELS[value] }));

export function ApproachChoice({ value = "either", onChange }: { value?: Approach; onChange: (to: Approach) => void }) {
  return (
    <Select
      className="button quiet"
      lead={<ListTodo />}
      aria-label="Planning"
      title="A plan is built and proven one step at a time. Each step costs a turn."
      value={value}
      choices={CHOICES}
      onChange={onChange}
    />
  );
}
