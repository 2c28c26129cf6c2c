// Answering approvals, and saying what came of it.

import { useCommand } from "../../api/hooks";
import { toast } from "../../kit/toast";

export function useAnswering(approved = "Approved") {
  return useCommand("approvals_answer", {
    done: (outcomes, { approve, always }) => {
      const counted = outcomes.filter(({ failure }) => !failure).length;
      const verb = always ? "Approved, and kept as a standing answer" : approve ? approved : "Denied";
      if (counted > 0) toast("ok", outcomes.length === 1 ? verb : `${verb} ${counted} of ${outcomes.length}`);
      const failure = outcomes.find(({ failure }) => failure)?.failure;
      if (failure) toast("fail", failure.message);
    },
  });
}
