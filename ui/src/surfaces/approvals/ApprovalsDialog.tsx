// The waiting questions, over whatever screen is open.

import { createPortal } from "react-dom";
import type { Approval } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { ApprovalCards } from "./ApprovalCards";

export function ApprovalsDialog({ approvals, onClose }: { approvals: Approval[]; onClose: () => void }) {
  // Outside the bar that opened it, whose small, faint text it would inherit.
  return createPortal(
    <Dialog title="Approvals" onClose={onClose}>
      <div className="stack approvals-dialog">
        <ApprovalCards approvals={approvals} onLeave={onClose} />
        <div className="dialog-buttons">
          <Button onClick={onClose}>Later</Button>
        </div>
      </div>
    </Dialog>,
    document.body,
  );
}
