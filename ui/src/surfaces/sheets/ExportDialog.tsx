// A table's rows as a file.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { ExportFormat } from "../../api/bindings";
import { command } from "../../api/command";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { SelectField } from "../../kit/fields";
import { saved, useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { JobBar, JobFailure, useJob } from "./job";
import type { Shown } from "./open";
import { Choose, type Reading } from "./parts";
import { useTables } from "./useTables";

const FORMATS: Reading<ExportFormat>[] = [
  { value: "csv", meaning: "CSV", rule: "Plain text" },
  { value: "xlsx", meaning: "Excel", rule: "Keeps types" },
  { value: "json", meaning: "JSON", rule: "For programs" },
];

const lastFormat = saved<ExportFormat>("export format", "csv");

type Props = { app: string; table?: string; shown?: Shown; onClose: () => void };

export function ExportDialog({ app, table: asked, shown, onClose }: Props) {
  const { table, choices, choose, error } = useTables(app, asked);
  const format = useStore(lastFormat);
  // Rows that are worked out have no table of their own to stand for them.
  const [which, setWhich] = useState<"view" | "table">(shown?.isNarrowed || !asked ? "view" : "table");
  const inView = which === "view" ? shown : undefined;
  const name = inView?.id ?? table?.name;
  const job = useJob();
  const save = useMutation({
    mutationFn: (table: string) => job.run((job) => command("export", { app, table, view: inView?.view, format, job })),
    onSuccess: (file) => {
      if (!file) return;
      onClose();
      const beside = file.folder ? `, and ${counted(file.attachments, "attachment")} to ${file.folder}` : "";
      toast("ok", `Exported ${counted(file.rows, "row")} to ${file.path}${beside}`);
    },
  });
  const failure = save.error ?? error;
  return (
    <Dialog title="Export rows" onClose={onClose}>
      <div className="sheet small">
        <fieldset className="sheet-body" disabled={save.isPending}>
          {shown && (
            <Choose
              legend="Rows"
              readings={[
                { value: "view", meaning: `The ${counted(shown.rows, "row")} in view`, rule: "As they show" },
                { value: "table", meaning: "A whole table", rule: "Every column" },
              ]}
              value={which}
              onChange={setWhich}
            />
          )}
          {!inView && (
            <SelectField
              label="Table"
              help={
                table
                  ? `All of its ${counted(table.rows, "row")}, whatever a page shows.`
                  : choices && "This app has no tables."
              }
              value={table?.name ?? ""}
              choices={choices ?? []}
              onChange={choose}
            />
          )}
          <Choose legend="Format" readings={FORMATS} value={format} onChange={lastFormat.set} />
        </fieldset>
        <JobFailure failure={failure} />
        <footer>
          {save.isPending && job.progress && <JobBar progress={job.progress} doing="Exporting" />}
          <Button onClick={save.isPending ? job.stop : onClose}>{save.isPending ? "Stop" : "Cancel"}</Button>
          <Button
            look="primary"
            shortcut="mod+enter"
            disabled={!name}
            busy={save.isPending}
            onClick={() => name && save.mutate(name)}
          >
            Export…
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
