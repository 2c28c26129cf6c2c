// What a reset would lose, and the button that does it.

import { useQuery } from "@tanstack/react-query";
import type { CodeClone, LostFileKind, ResetLoss } from "../../api/bindings";
import { ask, useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { counted } from "../../kit/words";
import "./clones.css";
import { figure } from "../../kit/locale";

const LOST: Record<LostFileKind, string> = {
  edited: "Edits are lost",
  added: "Is removed",
  deleted: "Comes back",
  overwritten: "Untracked, and overwritten",
};

export function ResetDialog({ clone: { id, name }, onClose }: { clone: CodeClone; onClose: () => void }) {
  const loss = useQuery({ ...ask("clone_loss", { clone: id }), gcTime: 0 });
  const reset = useCommand("clone_reset", { says: `Reset ${name}`, done: onClose, showsFailure: true });
  const discard = (seen: string) => reset.mutate({ clone: id, seen }, { onError: () => loss.refetch() });
  return (
    <Dialog title={`Reset ${name}?`} onClose={onClose}>
      <div className="stack clone-reset">
        {reset.error && <Notice is="fail">{reset.error.message}</Notice>}
        <Answered query={loss}>{(loss) => <Lost {...loss} />}</Answered>
        <DialogFoot
          onCancel={onClose}
          shortcut={null}
          look="danger"
          disabled={!loss.data || loss.isFetching}
          busy={reset.isPending}
          onClick={() => loss.data && discard(loss.data.seen)}
        >
          Discard and reset
        </DialogFoot>
      </div>
    </Dialog>
  );
}

function Lost({ target, commits, commitCount, files, fileCount }: ResetLoss) {
  return (
    <>
      <p className="soft">
        It goes to <code>{target}</code>.{" "}
        {commitCount + fileCount > 0 ? "You lose what is listed here. Other untracked files stay." : "Nothing is lost."}
      </p>
      {commitCount > 0 && (
        <>
          <h3>{counted(commitCount, "commit")}</h3>
          <ul className="card clone-lost">
            {commits.map(({ id, summary }) => (
              <li key={id} className="line">
                <code className="faint">{id}</code>
                <span className="grow">{summary}</span>
              </li>
            ))}
            <More count={commitCount - commits.length} />
          </ul>
        </>
      )}
      {fileCount > 0 && (
        <>
          <h3>{counted(fileCount, "file")}</h3>
          <ul className="card clone-lost">
            {files.map(({ path, kind }) => (
              <li key={path} className="line">
                <code className="grow">{path}</code>
                <span className="faint">{LOST[kind]}</span>
              </li>
            ))}
            <More count={fileCount - files.length} />
          </ul>
        </>
      )}
    </>
  );
}

function More({ count }: { count: number }) {
  return count > 0 && <li className="faint">And {figure(count)} more</li>;
}
