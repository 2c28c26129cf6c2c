// The engineer's question about the web, beside the work that waits for it.

import "../approvals/approvals.css";
import { useAnswer } from "../../api/hooks";
import { ApprovalCard } from "../approvals/ApprovalCard";
import { approvalsAmong } from "../approvals/WaitingButton";

export function WebQuestions({ build, change }: { build?: number; change?: number }) {
  const approvals = approvalsAmong(useAnswer("needs", {}).data ?? []);
  return approvals
    .filter(({ web }) => web && (web.build === build || web.change === change))
    .map((approval) => <ApprovalCard key={approval.id} approval={approval} />);
}
