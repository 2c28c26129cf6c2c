// Ask as a tab: the kept conversations, and one of them at full width.

import { Lock, PanelRight, Pencil, Trash2 } from "lucide-react";
import { type ComponentType, useEffect, useState } from "react";
import type { ConversationMatch } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { arrowsAmong } from "../../kit/arrows";
import { Button, IconButton } from "../../kit/Button";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { goInstead } from "../../shell/navigation";
import { address } from "../../shell/place";
import { approvalsAmong } from "../approvals/WaitingButton";
import { Conversation } from "./Conversation";
import { lastSaid, useConversations, whose } from "./conversations";
import { Delete, type DialogProps, Rename } from "./dialogs";
import { narrow, type Open, wantsFocus } from "./opening";

const LISTED = 40;

export function AskScreen({ conversation }: { conversation?: number }) {
  const id = conversation ?? null;
  useEffect(() => wantsFocus.set(true), []);
  return (
    <div className="ask-screen">
      <Conversations open={id} />
      <section className="ask" aria-label="Ask">
        <Conversation
          id={id}
          heading="h1"
          onBegun={(conversation) => goInstead({ at: "ask", conversation })}
          tools={
            <IconButton
              label="Move to the panel"
              icon={PanelRight}
              shortcut="mod+shift+l"
              data-command="Move Ask to the panel"
              onClick={() => narrow(id)}
            />
          }
        />
      </section>
    </div>
  );
}

function Conversations({ open }: { open: Open }) {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(LISTED);
  const [dialog, setDialog] = useState<{ Shown: ComponentType<DialogProps>; of: ConversationMatch } | null>(null);
  const found = useConversations(search, limit);
  const waiting = approvalsAmong(useAnswer("needs", {}).data ?? []).map((approval) => approval.conversation);
  return (
    <nav className="ask-list" aria-label="Conversations" onKeyDown={arrowsAmong("[type=search], li > a")}>
      <input
        className="input"
        type="search"
        aria-label="Search conversations"
        placeholder="Search conversations…"
        data-shortcut="mod+f"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div>
        <Answered query={found}>
          {(all) => (
            <>
              <ul>
                {all.map((of) => (
                  <li key={of.id}>
                    <a
                      href={address({ at: "ask", conversation: of.id })}
                      aria-current={of.id === open ? "page" : undefined}
                    >
                      <span className="clip">{of.title}</span>
                      <span className="line faint">
                        {waiting.includes(of.id) ? <Status is="needs_you" /> : <State of={of} />}
                        {of.classification === "private_sensitive" && <Lock role="img" aria-label="Private" />}
                        <span className="clip">{of.excerpt ?? whose(of)}</span>
                      </span>
                    </a>
                    <span className="line">
                      <IconButton
                        label={`Rename ${of.title}`}
                        icon={Pencil}
                        onClick={() => setDialog({ Shown: Rename, of })}
                      />
                      <IconButton
                        label={`Delete ${of.title}`}
                        icon={Trash2}
                        onClick={() => setDialog({ Shown: Delete, of })}
                      />
                    </span>
                  </li>
                ))}
              </ul>
              {all.length === 0 && (
                <p className="faint">
                  {search.trim() ? "No conversation has those words." : "Your conversations are kept here."}
                </p>
              )}
              {all.length >= limit && (
                <Button look="quiet" onClick={() => setLimit(limit + LISTED)}>
                  Older conversations
                </Button>
              )}
            </>
          )}
        </Answered>
      </div>
      {dialog && <dialog.Shown conversation={dialog.of} onClose={() => setDialog(null)} />}
    </nav>
  );
}

function State({ of }: { of: ConversationMatch }) {
  if (of.state === "idle") return <time className="digits">{lastSaid(of)}</time>;
  return of.state === "queued" ? <Status is="not_run">Queued</Status> : <Status is="running" />;
}
