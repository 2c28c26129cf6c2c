// The sidebar of the Lab: the list, and each experiment.

import { LayoutList } from "lucide-react";
import type { Place } from "../../shell/place";
import { Group, Item } from "../../shell/Sidebar";
import { useExperiments } from "./useExperiments";
import { ARTIFACTS } from "./words";

export function LabItems({ place }: { place: Place }) {
  const experiments = useExperiments().data ?? [];
  return (
    <>
      <Item to={{ at: "lab" }} current={place.at === "lab"} icon={<LayoutList />} title="Overview" />
      {experiments.length > 0 && (
        <Group title="Experiments">
          {experiments.map(({ id, name, artifact }) => {
            const Icon = ARTIFACTS[artifact].icon;
            const current = place.at === "experiment" && place.experiment === id;
            return (
              <Item key={id} to={{ at: "experiment", experiment: id }} current={current} icon={<Icon />} title={name} />
            );
          })}
        </Group>
      )}
    </>
  );
}
