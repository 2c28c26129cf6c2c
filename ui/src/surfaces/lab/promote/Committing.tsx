// What a commit of the variant would write and where, and then where it went.

import { Copy } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { MadeCommit, Promotion } from "../../../api/bindings";
import { useAnswer, useCommand } from "../../../api/hooks";
import { Button, IconButton } from "../../../kit/Button";
import { copy } from "../../../kit/copy";
import { DialogFoot } from "../../../kit/Dialog";
import { TextField } from "../../../kit/fields";
import { SCROLLS } from "../../../kit/focusing";
import { Notice, Status } from "../../../kit/Status";
import { ChooseRepository } from "./LabSettings";
import { type Chosen, Patch, Warning } from "./parts";

type Props = Chosen & Promotion & { lookAgain: () => unknown };

export function Committing({ experiment, variant, commit, refusal, lookAgain, onClose }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  // A yes holds only for what was shown.
  const [confirmedFor, setConfirmedFor] = useState<string | null>(null);
  const promote = useCommand("promote", { showsFailure: true });
  const isUnchosen = useAnswer("skills_repository", {}).data === null;
  if (promote.data) return <Committed {...promote.data} onClose={onClose} />;
  if (!commit) {
    const needsRepository = refusal?.field === "repository";
    return (
      <>
        <Notice is={needsRepository ? "needs_you" : "info"}>
          {needsRepository && isUnchosen
            ? "Choose the git repository that holds your skills. Promote commits there on a new branch, and leaves your working tree as it is."
            : refusal?.message}
        </Notice>
        <div className="dialog-buttons">
          <Button onClick={onClose}>Close</Button>
          {needsRepository && <ChooseRepository look="primary" />}
        </div>
      </>
    );
  }
  const { repository, base, message, patches, notes, warnings, seen } = commit;
  const { error } = promote;
  const branch = typed ?? commit.branch;
  const confirmed = confirmedFor === seen;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    promote.mutate({ experiment, variant, choice: { branch, seen, confirmed } }, { onError: () => lookAgain() });
  };
  return (
    <form className="stack" onSubmit={submit}>
      <TextField
        label="New branch"
        failure={error?.field === "branch" ? error.message : undefined}
        help={
          <>
            In <code>{repository}</code>, from {base}. Your working tree stays as it is.
          </>
        }
        ref={takeFocus}
        className="input mono"
        spellCheck={false}
        value={branch}
        onChange={setTyped}
      />
      <section className="stack dialog-scroll promote-written" aria-label="What will be written" {...SCROLLS}>
        {notes.map((note) => (
          <Status key={note} is="info">
            {note}
          </Status>
        ))}
        {patches.map((patch) => (
          <Patch key={patch.file.id} patch={patch} />
        ))}
        <div className="card promote-patch">
          <header>Commit message</header>
          <p className="prose mono">{message.trim()}</p>
        </div>
      </section>
      {warnings.length > 0 && (
        <Warning
          text={warnings.join(" ")}
          label="This text may go into that repository"
          confirmed={confirmed}
          onChange={(yes) => setConfirmedFor(yes ? seen : null)}
        />
      )}
      {error && error.field !== "branch" && <Notice is="fail">{error.message}</Notice>}
      <DialogFoot onCancel={onClose} busy={promote.isPending} disabled={warnings.length > 0 && !confirmed}>
        Commit
      </DialogFoot>
    </form>
  );
}

/** The dialog opens before it has anything to focus. A choice keeps the focus, for its arrow keys. */
function takeFocus(element: HTMLElement | null) {
  if (!document.activeElement?.closest(".segments, .select")) element?.focus();
}

function Committed({ repository, branch, commit, onClose }: MadeCommit & { onClose: () => void }) {
  return (
    <>
      <Notice is="ok" actions={<IconButton label="Copy the branch's name" icon={Copy} onClick={() => copy(branch)} />}>
        Committed to the new branch <code>{branch}</code>, as <code>{commit.slice(0, 7)}</code>.
      </Notice>
      <p className="soft">
        Nothing was checked out or pushed. Review and merge it in <code>{repository}</code> as you would any branch.
      </p>
      <div className="dialog-buttons">
        <Button ref={takeFocus} look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </>
  );
}
