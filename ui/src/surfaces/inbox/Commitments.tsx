// The commitments, soonest first, below the line that adds one. Whoever places it gives it a heading.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { CommitmentsShown } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Failed } from "../../kit/states";
import { AddCommitment } from "./AddCommitment";
import { CommitmentRows } from "./CommitmentRows";

export const PAGE = 100;

type Props = { project?: number; most?: number; shown?: CommitmentsShown };

export function Commitments({ project, most = 8, shown = "open" }: Props) {
  const [limit, setLimit] = useState(most);
  const { data, error, refetch } = useQuery({
    ...ask("commitments", { project, shown, limit }),
    placeholderData: keepPreviousData,
  });
  if (error) return <Failed message={error.message} retry={refetch} />;
  return (
    <div className="card commitment-card">
      {shown === "open" && <AddCommitment project={project} />}
      {data && <CommitmentRows list={data} project={project} onMore={() => setLimit(limit + PAGE)} />}
      {shown === "done" && data?.commitments.length === 0 && (
        <p className="inbox-none soft">Nothing has been ticked off yet.</p>
      )}
    </div>
  );
}
