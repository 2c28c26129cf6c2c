// A capture on its way to being a commitment.

import { useQuery } from "@tanstack/react-query";
import { ask, useCommand } from "../../api/hooks";
import { Notice } from "../../kit/Status";
import { CommitmentDialog } from "./CommitmentDialog";

export function ToCommitment({ capture, onClose }: { capture: number; onClose: () => void }) {
  const { data, error } = useQuery({ ...ask("capture_as_commitment", { capture }), gcTime: 0 });
  const file = useCommand("capture_to_commitment", {
    says: ({ due }) => (due ? `It is a commitment, due ${due.date}` : "It is a commitment, with no date"),
    done: onClose,
    showsFailure: true,
  });
  if (!data) return error && <Notice is="fail">{error.message}</Notice>;
  return (
    <CommitmentDialog
      title="Make it a commitment"
      verb="Add"
      initial={data}
      failure={file.error}
      busy={file.isPending}
      onSave={(typed) => file.mutate({ capture, typed })}
      onClose={onClose}
    />
  );
}
