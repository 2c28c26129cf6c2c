// How far indexing has come, and any corpus that it could not finish.

import type { Corpus } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { counted } from "../../kit/words";

export function Indexing({ corpora }: { corpora: Corpus[] }) {
  const stop = useCommand("library_stop", { says: "Indexing stopped" });
  const index = useCommand("library_index");
  const working = corpora.filter(({ indexing }) => indexing);
  const current = working.find(({ indexing }) => indexing?.total) ?? working[0];
  if (current?.indexing) {
    const { done, total } = current.indexing;
    return (
      <div className="line find-indexing">
        <Status is="running">Indexing</Status>
        <span className="soft clip digits">
          {current.name}
          {total > 0 && `: ${figure(done)} of ${counted(total, "file")}`}
          {working.length > 1 && `, and then ${working.length - 1} more`}
        </span>
        <progress max={total || 1} value={done} aria-label={`Indexing ${current.name}`} />
        <Button look="quiet" onClick={() => stop.mutate({ corpora: [] })}>
          Stop indexing
        </Button>
      </div>
    );
  }
  const unfinished = corpora.filter(({ lastPass }) => lastPass?.problem || lastPass?.stopped);
  const [first] = unfinished;
  if (!first) return null;
  const problem = first.lastPass?.problem;
  return (
    <div className="line find-indexing">
      <Status is={problem ? "warn" : "off"}>{problem ? "Out of date" : "Stopped"}</Status>
      <span className="soft grow clip" title={problem ?? undefined}>
        {first.name}
        {unfinished.length > 1 && ` and ${unfinished.length - 1} more`}: {problem ?? "some files have not been read."}
      </span>
      <Button look="quiet" onClick={() => index.mutate({ corpora: unfinished.map(({ id }) => id) })}>
        {problem ? "Index again" : "Go on indexing"}
      </Button>
    </div>
  );
}
