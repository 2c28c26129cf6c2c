// Captures, latest first, in the selected project. Whoever places it gives it a heading.

import "./inbox.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ask } from "../../api/hooks";
import { lazily } from "../../kit/lazily";
import { figure } from "../../kit/locale";
import { Failed } from "../../kit/states";
import { useScope } from "../../shell/scope";
import { openCapture } from "./capture";

const CaptureRows = lazily(async () => (await import("./CaptureRows")).CaptureRows);
const PAGE = 50;

export function InboxList({ most = 5, filed, empty }: { most?: number; filed?: boolean; empty?: ReactNode }) {
  const project = useScope();
  const [limit, setLimit] = useState(most);
  const { data, error, refetch } = useQuery({
    ...ask("captures", { project, filed, limit }),
    placeholderData: keepPreviousData,
  });
  if (error) return <Failed message={error.message} retry={refetch} />;
  if (!data) return null;
  return (
    <div className="card">
      {data.captures.length > 0 ? (
        <CaptureRows captures={data.captures} scoped={project !== undefined} />
      ) : (
        (empty ?? (
          <p className="inbox-none soft">
            Nothing waits to be filed.{" "}
            <button type="button" className="link" onClick={() => openCapture()}>
              Capture a thought
            </button>
          </p>
        ))
      )}
      {data.more > 0 && (
        <button type="button" className="show-more soft" onClick={() => setLimit(limit + PAGE)}>
          Show more captures ({figure(data.more)})
        </button>
      )}
    </div>
  );
}
