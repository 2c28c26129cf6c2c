// The quiet way to the waiting questions from any screen, without leaving it.

import { useState } from "react";
import type { Approval, Need } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { lazily } from "../../kit/lazily";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";

const ApprovalsDialog = lazily(async () => (await import("./ApprovalsDialog")).ApprovalsDialog);

export function approvalsAmong(needs: Need[]): Approval[] {
  return needs.flatMap(({ subject }) => (subject.kind === "approval" ? [subject.approval] : []));
}

export function WaitingButton() {
  const approvals = approvalsAmong(useAnswer("needs", {}).data ?? []);
  // Unmounting forgets that it was open, so a later question never opens it by itself.
  return approvals.length > 0 && <Opener approvals={approvals} />;
}

function Opener({ approvals }: { approvals: Approval[] }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="waiting-button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Status is="needs_you">{counted(approvals.length, "approval")}</Status>
      </button>
      {open && <ApprovalsDialog approvals={approvals} onClose={() => setOpen(false)} />}
    </>
  );
}
