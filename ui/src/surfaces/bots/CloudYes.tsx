// The yes that a cloud route needs, once for each bot.

import type { RoutingPreview } from "../../api/bindings";
import { Confirm } from "../../kit/Dialog";
import { modelParts } from "../../kit/words";
import { namesOf } from "./words";

type Props = { routing: RoutingPreview; sources: { name: string }[]; onConfirm: () => void; onClose: () => void };

export function CloudYes({ routing, sources, ...answers }: Props) {
  const { name, route } = modelParts(routing.model ?? "");
  return (
    <Confirm title="Let this bot use a cloud model?" verb="Allow" {...answers}>
      What it reads in {namesOf(sources)} will leave this machine at each check-in, for {name} on the route “{route}”.
      This holds for this bot only.
    </Confirm>
  );
}
