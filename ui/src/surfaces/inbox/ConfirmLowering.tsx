// The yes that words need before they go into an app whose data is less guarded.

import type { Classification } from "../../api/bindings";
import { Confirm } from "../../kit/Dialog";
import { CLASSIFICATIONS } from "../../kit/words";

export type Lowering = { from: Classification; into: { name: string; classification: Classification } };

type Props = Lowering & { what: string; onConfirm: () => void; onClose: () => void };

export function ConfirmLowering({ what, from, into, ...answers }: Props) {
  return (
    <Confirm title="Lower its classification?" verb="Lower and go on" {...answers}>
      This {what} is {CLASSIFICATIONS[from].label.toLowerCase()}. In {into.name} it would be{" "}
      {CLASSIFICATIONS[into.classification].label.toLowerCase()}, like the rest of that app’s data, and more routes
      could see it.
    </Confirm>
  );
}
