// One conversation, in the panel or in the tab: its header, its thread and the box for the next message.

import "./ask.css";
import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Pencil, SquarePen, Terminal, Trash2 } from "lucide-react";
import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { ask, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { copyWhenReady } from "../../kit/copy";
import { lazily } from "../../kit/lazily";
import { DropMenu, Item } from "../../kit/menus";
import { Boundary } from "../../kit/states";
import { toast } from "../../kit/toast";
import { TaskBar } from "../tasks/TaskBar";
import { ContinueAsActor, Delete, type DialogProps, leave, Rename } from "./dialogs";
import { MessageBox } from "./MessageBox";
import { type Open, showConversation } from "./opening";
import { Route, TierChoice } from "./Route";
import { Speaker } from "./Speaker";
import { Switcher } from "./Switcher";
import { Welcome } from "./Welcome";

// It brings the Markdown parser, which waits until Ask is opened.
const Thread = lazily(async () => (await import("./Thread")).Thread, <div className="ask-thread" />);

type Props = {
  id: Open;
  heading: "h1" | "h2";
  /** At the end of the header. */
  tools: ReactNode;
  onBegun: (id: number) => void;
};

export function Conversation({ id, heading, tools, onBegun }: Props) {
  const { data: conversation, error } = useQuery({
    ...ask("conversation", { conversation: id ?? 0 }),
    enabled: id !== null,
  });
  const [dialog, setDialog] = useState<{ Shown: ComponentType<DialogProps> } | null>(null);
  const resume = useCommand("ask_resume_command");
  const copyResume = (conversation: number) =>
    copyWhenReady(resume.mutateAsync({ conversation }), "Copied. Paste it in a terminal.");
  useEffect(Thread.preload, []);
  const gone = error?.code === "not_found";
  useEffect(() => {
    if (!gone || id === null) return;
    // A fact or a run can outlive the conversation that it links to.
    if (!conversation) toast("info", "That conversation has been deleted.");
    leave(id);
  }, [gone, id, conversation]);
  const onContinue = () => setDialog({ Shown: ContinueAsActor });
  return (
    <>
      <header className="ask-header">
        <div className="line">
          <Switcher as={heading} id={id} title={id === null ? "Ask" : (conversation?.title ?? "…")} />
          {conversation && (
            <DropMenu trigger={<IconButton label="More for this conversation" icon={Ellipsis} />}>
              {conversation.canResume && (
                <Item icon={Terminal} onSelect={() => copyResume(conversation.id)}>
                  Open in Claude Code
                </Item>
              )}
              <Item icon={Pencil} onSelect={() => setDialog({ Shown: Rename })}>
                Rename…
              </Item>
              <Item icon={Trash2} onSelect={() => setDialog({ Shown: Delete })}>
                Delete…
              </Item>
            </DropMenu>
          )}
          <IconButton
            label="New conversation"
            icon={SquarePen}
            shortcut="mod+shift+o"
            data-command="New conversation"
            onClick={() => showConversation(null)}
          />
          {tools}
        </div>
        <Route id={id} conversation={conversation} onContinue={onContinue}>
          <Speaker id={id} conversation={conversation} />
        </Route>
      </header>
      {conversation?.task && <TaskBar item={conversation.task} conversation={conversation} />}
      {heading === "h1" && <h2 className="unseen">Messages</h2>}
      <Boundary key={id}>{id === null ? <Welcome /> : <Thread id={id} conversation={conversation} />}</Boundary>
      <MessageBox id={id} conversation={conversation} onBegun={onBegun}>
        <TierChoice id={id} conversation={conversation} onContinue={onContinue} />
      </MessageBox>
      {dialog && conversation && <dialog.Shown conversation={conversation} onClose={() => setDialog(null)} />}
    </>
  );
}
