// The dialog around one edit. It sends it, and shows why it was refused or where it does not reach.

import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { FieldEdit, TableFields } from "../../../api/bindings";
import { catchUp } from "../../../api/changes";
import { useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Dialog, DialogFoot } from "../../../kit/Dialog";
import { Notice } from "../../../kit/Status";
import { toast } from "../../../kit/toast";
import { askEngineer } from "../../change/asking";

export type Editing = { app: string; table: TableFields; onClose: () => void };

type Props = Editing & {
  title: string;
  verb: string;
  edit: FieldEdit;
  /** The inputs that are on show, beside which their own failures stand. */
  inputs: string[];
  children: (failureOf: (input: string) => string | undefined) => ReactNode;
};

export function EditForm({ app, table, onClose, title, verb, edit, inputs, children }: Props) {
  const reshape = useCommand("reshape", {
    showsFailure: true,
    done: async (result) => {
      if (result.status === "blocked") return;
      await catchUp({ kind: "draft", app });
      if (result.notes.length > 0) return;
      toast("ok", "Added to the draft");
      onClose();
    },
  });
  const { data: result, error } = reshape;
  if (result?.status === "blocked" || (result && result.notes.length > 0)) {
    const request = result.status === "blocked" ? result.request : `Finish this: ${result.notes.join(" ")}`;
    const ask = () => {
      onClose();
      askEngineer(app, { request });
    };
    return (
      <Dialog key="outcome" title={title} onClose={onClose}>
        <div className="stack broad">
          {result.status === "blocked" ? (
            <>
              <Notice is="warn" word="Not done">
                {result.reason}
              </Notice>
              <ul className="stack scrolls blocking-lines" aria-label="Lines in the way">
                {result.lines.map(({ file, line, message, excerpt }, index) => (
                  <li key={index}>
                    <p>
                      <span className="mono faint">{line ? `${file}:${line}` : file}</span> {message}
                    </p>
                    {excerpt && <pre>{excerpt}</pre>}
                  </li>
                ))}
              </ul>
            </>
          ) : (
            <Notice is="info" word="In the draft">
              {result.notes.join(" ")}
            </Notice>
          )}
          <div className="dialog-buttons">
            <Button onClick={onClose}>Close</Button>
            <Button look="primary" icon={Wrench} onClick={ask}>
              Ask the engineer
            </Button>
          </div>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!reshape.isPending) reshape.mutate({ app, table: table.name, edit });
        }}
      >
        {children((input) => (error?.field === input ? error.message : undefined))}
        {error && !inputs.includes(error.field ?? "") && <Notice is="fail">{error.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={reshape.isPending}>
          {verb}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
