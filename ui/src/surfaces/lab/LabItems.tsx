// The sidebar of the Lab: the list, and each experiment.

import { LayoutList } from "lucide-react";
import { useGradual } from "../../kit/gradual";
import type { Place } from "../../shell/place";
import { Group, Item } from "../../shell/Sidebar";
import { useExperiments } from "./useExperiments";
import { ARTIFACTS } from "./words";

export function LabItems({ place }: { place: Place }) {
  const experiments = useExperiments().data ?? [];
  const open = experiments.find(({ id }) => place.at === "experiment" && place.experiment === id);
  const { drawn, end } = useGradual("sidebar experiments", experiments, open);
  return (
    <>
      <Item to={{ at: "lab" }} current={place.at === "lab"} icon={<LayoutList />} title="Overview" />
      {experiments.length > 0 && (
        <Group title="Experiments">
          {drawn.map(({ id, name, artifact }) => {
            const Icon = ARTIFACTS[artifact].icon;
            const current = id === open?.id;
            return (
              <Item key={id} to={{ at: "experiment", experiment: id }} current={current} icon={<Icon />} title={name} />
            );
          })}
          {end}
        </Group>
      )}
    </>
  );
}
