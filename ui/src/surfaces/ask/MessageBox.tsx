// The next message, with all that would go with it.

import { Command } from "cmdk";
import { ArrowUp, Inbox, Plus, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AskChip, AskConversation, AskPreview } from "../../api/bindings";
import { command } from "../../api/command";
import { ask, cache, useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Composer } from "../../kit/Composer";
import { useFocusOn } from "../../kit/focusing";
import { Floating, ListNote, Option, Options, SearchList } from "../../kit/Picker";
import { Notice } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { CLASSIFICATIONS } from "../../kit/words";
import { here } from "../../shell/navigation";
import { address, tabOf } from "../../shell/place";
import { fromAsk, openCapture } from "../inbox/capture";
import { Chip } from "./Chip";
import { chipOf, keyOf, withChips } from "./chips";
import { isWorking } from "./conversations";
import { type Draft, forgetSent, type Open, revise, wantsFocus } from "./opening";
import { readingIn } from "./scrolling";
import { useChoice, useConfirmed } from "./sending";

type Props = {
  id: Open;
  conversation: AskConversation | undefined;
  onBegun: (id: number) => void;
  children: ReactNode;
};

/** `children` go beneath the text. */
export function MessageBox({ id, conversation, onBegun, children }: Props) {
  const { draft, chips, choice, preview, failure } = useChoice(id);
  const working = isWorking(conversation);
  const stop = useCommand("ask_stop");
  const send = useConfirmed(id, async (choice) => {
    const sent = await command("ask_send", { conversation: id, text: draft.text, choice });
    forgetSent(id, sent.id, draft.text);
    readingIn(sent.id).set(null);
    if (id === null) {
      // Already stale, but enough to draw the header without a gap.
      cache.setQueryData(ask("conversation", { conversation: sent.id }).queryKey, sent);
      void cache.invalidateQueries({ queryKey: ["conversation", { conversation: sent.id }] });
      onBegun(sent.id);
    }
    wantsFocus.set(true);
  });
  const edit = (change: Partial<Draft>) => {
    if (send.failure) send.reset();
    revise(id, change);
  };
  const own = chipOf(here.get());
  const tab = tabOf(here.get());
  const isOwn = (chip: AskChip) => !!own && keyOf(own) === keyOf(chip);
  const remove = (chip: AskChip) => {
    const unattached = isOwn(chip) ? [...draft.unattached, tab] : draft.unattached;
    edit({ chips: draft.chips.filter((other) => keyOf(other) !== keyOf(chip)), unattached });
    wantsFocus.set(true);
  };
  const attach = (chip: AskChip) => {
    if (isOwn(chip)) edit({ unattached: draft.unattached.filter((other) => other !== tab) });
    else edit({ chips: withChips(draft.chips, [chip]) });
    wantsFocus.set(true);
  };
  const ready = !!draft.text.trim() && !preview?.refusal;
  const onSend = () => ready && send.start(choice);

  const box = useFocusOn(wantsFocus);

  // The message is as private as it would be sent, if anything has made it more than the default.
  const classification = preview?.routing.classification;
  const isClassified = draft.classification || classification === "private_sensitive";
  const from = conversation ? fromAsk(conversation) : { title: "Ask" };
  const source = isClassified && classification ? { ...from, classification } : conversation && from;

  const problem = send.failure ?? failure;
  return (
    <div className="ask-message ask-column">
      {preview?.refusal ? (
        <Refusal preview={preview} begun={id !== null} />
      ) : (
        problem && (
          <Notice is="fail" word="Not sent">
            {problem.message}
          </Notice>
        )
      )}
      {send.question}
      <Composer
        id={box}
        label="Message"
        placeholder={working ? "Steer it as it works…" : id === null ? "Ask anything…" : "Reply…"}
        dir="auto"
        value={draft.text}
        onChange={(text) => edit({ text })}
        onSend={onSend}
        above={
          chips.length > 0 && (
            <ul className="line wrap ask-chips" aria-label="Attached">
              {chips.map((chip) => (
                <Chip
                  key={keyOf(chip)}
                  chip={chip}
                  found={preview?.chips.find((found) => keyOf(found.chip) === keyOf(chip))}
                  onRemove={() => remove(chip)}
                />
              ))}
            </ul>
          )
        }
      >
        <Attach own={own} chips={chips} onPick={attach} />
        {children}
        <span className="grow" />
        {conversation && working && (
          <Button
            icon={Square}
            shortcut="mod+."
            data-command="Stop"
            busy={stop.isPending}
            onClick={() => {
              stop.mutate({ conversation: conversation.id });
              wantsFocus.set(true);
            }}
          >
            Stop
          </Button>
        )}
        <IconButton
          label="Capture to the inbox"
          icon={Inbox}
          onClick={() => openCapture(draft.text, source, () => edit({ text: "" }))}
        />
        <IconButton label="Send" look="primary" icon={ArrowUp} disabled={!ready} busy={send.busy} onClick={onSend} />
      </Composer>
    </div>
  );
}

function Refusal({ preview: { refusal, routing }, begun }: { preview: AskPreview; begun: boolean }) {
  const missing = routing.verdict === "unconfigured";
  // A new conversation's welcome leads to a model.
  if (!routing.model && !begun) return null;
  return (
    <Notice is="warn" word={missing ? "No model" : "Cannot be sent"}>
      {refusal?.message}{" "}
      {(missing || (routing.verdict === "denied" && routing.classification !== "private_sensitive")) && (
        <a className="link" href={address({ at: "settings", page: missing ? "models" : "routing" })}>
          {missing ? "Open Models" : "Open Routing"}
        </a>
      )}
    </Notice>
  );
}

function Attach({ own, chips, onPick }: { own: AskChip | null; chips: AskChip[]; onPick: (chip: AskChip) => void }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const [search, setSearch] = useState("");
  const apps = useAnswer("apps", {}).data ?? [];
  const offered = [
    ...(own && own.kind !== "app" ? [{ chip: own, title: `This ${own.kind}`, note: undefined }] : []),
    ...apps.map(({ id, name, classification }) => ({
      chip: { kind: "app", app: id } as const,
      title: name,
      note: CLASSIFICATIONS[classification].label,
    })),
  ].filter(({ chip, title }) => hasWords(title, search) && !chips.map(keyOf).includes(keyOf(chip)));
  const close = () => {
    setAnchor(null);
    setSearch("");
  };
  return (
    <>
      <IconButton
        label="Attach"
        icon={Plus}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        data-command="Attach to the message"
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      />
      {anchor && (
        <Floating anchor={anchor} label="Attach" side="top" onClose={close}>
          <SearchList label="Attach an app" search={search} onSearch={setSearch}>
            <Options>
              {offered.map(({ chip, title, note }) => (
                <Option
                  key={keyOf(chip)}
                  value={keyOf(chip)}
                  note={note}
                  onPick={() => {
                    close();
                    onPick(chip);
                  }}
                >
                  {title}
                </Option>
              ))}
            </Options>
            <Command.Empty>
              <ListNote>Nothing more to attach.</ListNote>
            </Command.Empty>
          </SearchList>
        </Floating>
      )}
    </>
  );
}
