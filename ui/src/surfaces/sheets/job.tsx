// Long work on a file: its progress, and stopping it.

import { useEffect, useRef, useState } from "react";
import type { Failure } from "../../api/bindings";
import { type JobProgress, jobs } from "../../api/changes";
import { command } from "../../api/command";
import { Notice } from "../../kit/Status";
import { counted, humanise } from "../../kit/words";

/** One job at a time: starting another, or closing the dialog, stops the last. */
export function useJob() {
  const [progress, setProgress] = useState<JobProgress>();
  const current = useRef<string>(undefined);
  const [controls] = useState(() => {
    const stop = () => {
      if (current.current) void command("job_stop", { job: current.current });
    };
    async function run<T>(work: (job: string) => Promise<T>) {
      stop();
      const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
      current.current = job;
      setProgress(undefined);
      jobs.set(job, (progress) => current.current === job && setProgress(progress));
      try {
        return await work(job);
      } finally {
        jobs.delete(job);
        if (current.current === job) current.current = undefined;
      }
    }
    return { run, stop };
  });
  useEffect(() => controls.stop, [controls]);
  return { ...controls, progress };
}

export function JobBar({ progress, doing }: { progress: JobProgress | undefined; doing: string }) {
  const words = progress ? humanise(progress.doing) : doing;
  return (
    <div className="line grow job">
      <progress max={100} value={progress?.percent ?? 0} aria-label={words} />
      <span className="soft digits clip">
        {progress?.rows ? `${words} · ${counted(progress.rows, "row")}` : `${words}…`}
      </span>
    </div>
  );
}

/** Every job is all or nothing, so stopping one is no failure. */
export function JobFailure({ failure }: { failure: Failure | null }) {
  if (failure?.code === "cancelled") return <Notice is="info">Stopped. Nothing was saved.</Notice>;
  return failure && <Notice is="fail">{failure.message}</Notice>;
}
