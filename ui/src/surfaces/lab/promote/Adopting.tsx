// Making the variant a bot's focus, or the engineer's extra instructions.

import { useState } from "react";
import type { Adoption } from "../../../api/bindings";
import { asFailure, command } from "../../../api/command";
import { useCommand } from "../../../api/hooks";
import { DialogFoot } from "../../../kit/Dialog";
import { SCROLLS } from "../../../kit/focusing";
import { Notice } from "../../../kit/Status";
import { toast } from "../../../kit/toast";
import { type Chosen, Patch, Warning } from "./parts";

function undo({ target, before, what }: Adoption) {
  const undone =
    target.kind === "bot"
      ? command("bot_edit", { bot: target.bot, form: { focus: before } })
      : command("instructions_set", { text: before });
  undone.then(
    () => toast("ok", `Put back ${what}`),
    (cause) => toast("fail", asFailure(cause).message),
  );
}

export function Adopting({ experiment, variant, adoption, onClose }: Chosen & { adoption: Adoption }) {
  const { what, patch, warning, refusal } = adoption;
  const [confirmed, setConfirmed] = useState(false);
  const adopt = useCommand("adopt", {
    showsFailure: true,
    done: (adopted) => {
      toast("ok", `Replaced ${what}`, { label: "Undo", run: () => undo(adopted) });
      onClose();
    },
  });
  return (
    <>
      {refusal ? (
        <Notice is="info">{refusal.message}</Notice>
      ) : (
        <section className="stack dialog-scroll promote-written" aria-label="What will be replaced" {...SCROLLS}>
          <Patch patch={patch} title={`Replaces ${what}`} />
        </section>
      )}
      {warning && !refusal && (
        <Warning text={warning} label="This text may go there" confirmed={confirmed} onChange={setConfirmed} />
      )}
      {adopt.error && <Notice is="fail">{adopt.error.message}</Notice>}
      <DialogFoot
        onCancel={onClose}
        busy={adopt.isPending}
        disabled={!!refusal || (!!warning && !confirmed)}
        onClick={() => adopt.mutate({ experiment, variant, confirmed })}
      >
        Adopt
      </DialogFoot>
    </>
  );
}
