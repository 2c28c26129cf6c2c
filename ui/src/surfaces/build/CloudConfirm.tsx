// The yes that a cloud route needs, once for each conversation.

import type { ModelId } from "../../api/bindings";
import { Confirm } from "../../kit/Dialog";
import { modelParts } from "../../kit/words";

const SENT = {
  build: ["Your request and your answers", "What you later keep in the app is not sent."],
  change: ["Your messages and the app’s source", "Your rows are not sent."],
  evaluation: ["The suite’s requests and your lessons", "Nothing of your apps is sent."],
};

type Props = { model: ModelId; of: keyof typeof SENT; onConfirm: () => void; onClose: () => void };

export function CloudConfirm({ model, of, ...answers }: Props) {
  const { name, route } = modelParts(model);
  const [sent, kept] = SENT[of];
  return (
    <Confirm title="Send this to a cloud model?" verb="Send" {...answers}>
      {sent} will leave this machine, for {name} on the route “{route}”. {kept} This holds for this {of} only.
    </Confirm>
  );
}
