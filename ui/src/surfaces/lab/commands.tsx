// The Lab in the palette.

import { FlaskConical, Plus } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { store } from "../../kit/store";
import { go } from "../../shell/navigation";

/** The form for a new experiment is open. */
export const adding = store(false);

export function useLabCommands() {
  const experiments = useAnswer("experiments", { project: null }).data ?? [];
  const add = () => {
    go({ at: "lab" });
    adding.set(true);
  };
  return [
    ...experiments.map(({ id, name }) => ({
      title: name,
      note: "Experiment",
      icon: <FlaskConical />,
      run: () => go({ at: "experiment", experiment: id }),
    })),
    { title: "New experiment", icon: <Plus />, run: add },
  ];
}
