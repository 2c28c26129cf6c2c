// The way into the Lab from a skill, a pattern, a bot or the engineer's extra instructions.

import { FlaskConical } from "lucide-react";
import type { ComponentProps } from "react";
import type { ArtifactSource } from "../../../api/bindings";
import { useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { toast } from "../../../kit/toast";
import { go } from "../../../shell/navigation";

export function useOpenInLab() {
  return useCommand("lab_open", {
    done: ({ experiment, isNew, isBehind }) => {
      if (isNew) toast("ok", `Made the experiment ${experiment.name}`);
      if (isBehind) toast("info", "The original has been edited since. No variant here has its present text.");
      go({ at: "experiment", experiment: experiment.id });
    },
  });
}

type Props = ComponentProps<typeof Button> & { source: ArtifactSource };

export function OpenInLab({ source, children = "Open in the Lab", ...button }: Props) {
  const open = useOpenInLab();
  return (
    <Button icon={FlaskConical} busy={open.isPending} onClick={() => open.mutate({ source })} {...button}>
      {children}
    </Button>
  );
}
