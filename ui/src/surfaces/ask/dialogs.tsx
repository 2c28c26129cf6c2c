// Renaming a conversation, deleting it, and going on from it as an actor.

import { useRef, useState } from "react";
import type { AskConversation } from "../../api/bindings";
import { command } from "../../api/command";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm, Dialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { NameDialog } from "../../kit/NameDialog";
import { Notice } from "../../kit/Status";
import { goInstead, here } from "../../shell/navigation";
import { tabOf } from "../../shell/place";
import { forget, inPanel, revise, showConversation } from "./opening";
import { useChoice, useConfirmed } from "./sending";

export type DialogProps = { conversation: AskConversation; onClose: () => void };

export function Rename({ conversation, onClose }: DialogProps) {
  const rename = useCommand("conversation_rename", { says: "Renamed", showsFailure: true });
  return (
    <NameDialog
      title="Rename the conversation"
      label="Title"
      verb="Rename"
      initial={conversation.title}
      onSave={(title) => rename.mutateAsync({ conversation: conversation.id, title })}
      onClose={onClose}
    />
  );
}

export function Delete({ conversation: { id, title, task }, onClose }: DialogProps) {
  const remove = useCommand("conversation_delete", { says: "Conversation deleted", done: () => leave(id) });
  return (
    <Confirm
      title="Delete this conversation?"
      verb="Delete"
      danger
      onClose={onClose}
      onConfirm={() => remove.mutate({ conversation: id })}
    >
      “{title}” and all that was said in it will be gone for good. Its runs stay in Traces and Costs.
      {task && " Unless the task is done, its item goes back to Needs you."}
    </Confirm>
  );
}

/** Nothing goes on showing a conversation that has gone. */
export function leave(id: number) {
  const place = here.get();
  forget(id);
  if (inPanel.get() === id) inPanel.set(null);
  if (place.at === "ask" && place.conversation === id) goInstead({ at: "ask" });
}

export function ContinueAsActor({ conversation: { id }, onClose }: DialogProps) {
  const [summary, setSummary] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);
  const { choice } = useChoice(id);
  const draft = useConfirmed(id, async (choice) => {
    setSummary(await command("ask_summary", { conversation: id, choice }));
    box.current?.focus();
  });
  const go = useCommand("ask_continue", {
    showsFailure: true,
    done: (next) => {
      onClose();
      // What is on the screen may be the very thing that was not to be trusted.
      revise(next.id, { unattached: [tabOf(here.get())] });
      showConversation(next.id);
    },
  });
  const stop = useCommand("ask_stop");
  const close = () => {
    if (draft.busy) stop.mutate({ conversation: id });
    onClose();
  };
  const failure = go.error ?? draft.failure;
  return (
    <Dialog title="Continue as actor" onClose={close}>
      <div className="stack">
        <p className="soft">
          This conversation has read untrusted content, which may hold instructions that are not yours. The actor starts
          afresh with only this summary, so take out anything that you did not ask for.
        </p>
        <Field label="Summary">
          {(control) => (
            <textarea
              {...control}
              className="input"
              ref={box}
              rows={9}
              placeholder={draft.busy ? "The model is writing it…" : "What the actor needs to know"}
              readOnly={draft.busy}
              value={summary}
              onChange={(event) => setSummary(event.target.value)}
            />
          )}
        </Field>
        {failure && <Notice is="fail">{failure.message}</Notice>}
        <div className="dialog-buttons">
          {!summary && (
            <Button
              look="primary"
              shortcut="mod+enter"
              busy={draft.busy}
              onClick={() => draft.start({ ...choice, chips: [] })}
            >
              Have the model draft it
            </Button>
          )}
          <span className="grow" />
          <Button onClick={close}>Cancel</Button>
          <Button
            look={summary ? "primary" : "plain"}
            disabled={!summary.trim()}
            busy={go.isPending}
            onClick={() => go.mutate({ conversation: id, summary })}
          >
            Continue
          </Button>
        </div>
      </div>
      {draft.question}
    </Dialog>
  );
}
