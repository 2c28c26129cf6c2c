// Writes the listed runs to a file. A long export shows how far it has come, and can be stopped.

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { RunFilter } from "../../api/bindings";
import { command } from "../../api/command";
import { Button } from "../../kit/Button";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { useJob } from "../sheets/job";
import { queryOf } from "./filter";

export function Export({ filter, disabled }: { filter: RunFilter; disabled: boolean }) {
  const job = useJob();
  const save = useMutation({
    mutationFn: () => job.run((job) => command("traces_export", { filter, job })),
    onSuccess: (done) => done && toast("ok", `Exported ${counted(done.runs, "run")} to ${done.file}`),
    onError: ({ code, message }) => toast(code === "cancelled" ? "info" : "fail", message),
  });
  if (save.isPending && job.progress) {
    return (
      <>
        <span className="soft digits">Exporting · {job.progress.percent}%</span>
        <Button onClick={job.stop}>Stop</Button>
      </>
    );
  }
  return (
    <Button
      icon={Download}
      data-command="Export runs"
      disabled={disabled}
      busy={save.isPending}
      onClick={() => save.mutate()}
    >
      {queryOf(filter) ? "Export these…" : "Export…"}
    </Button>
  );
}
