// The waiting questions, over whatever screen is open.

import type { Approval } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { ApprovalCards } from "./ApprovalCards";

export function ApprovalsDialog({ approvals, onClose }: { approvals: Approval[]; onClose: () => void }) {
  return (
    <Dialog title="Approvals" onClose={onClose}>
      <div className="stack approvals-dialog">
        <ApprovalCards approvals={approvals} />
        <div className="dialog-buttons">
          <Button onClick={onClose}>Later</Button>
        </div>
      </div>
    </Dialog>
  );
}
