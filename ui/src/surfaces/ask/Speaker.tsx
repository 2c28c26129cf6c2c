// Whose conversation it is. Before it begins, the person can choose a bot to talk to.

import { LayoutGrid, MessageSquare, Radar } from "lucide-react";
import { useEffect } from "react";
import type { AskConversation, BotId } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { appAddress } from "../../shell/navigation";
import { address } from "../../shell/place";
import { Choose } from "./Choose";
import { chooseSpeaker, type Open, useDraft } from "./opening";

const ASK = { value: "ask", label: "Ask", meaning: "Can use all your apps and connections." };

export function Speaker({ id, conversation }: { id: Open; conversation: AskConversation | undefined }) {
  const { bot } = useDraft(null);
  if (id === null) return <Choice bot={bot} />;
  if (!conversation?.owner) return null;
  const { owner, speaker } = conversation;
  return (
    <a
      className="button quiet ask-choice ask-speaker"
      title={owner.kind === "bot" ? "It uses this bot’s sources only" : "It uses this app only"}
      href={owner.kind === "bot" ? address({ at: "bots", bot: owner.bot }) : appAddress(owner.app)}
    >
      {owner.kind === "bot" ? <Radar /> : <LayoutGrid />}
      <span className="clip">{speaker}</span>
    </a>
  );
}

function Choice({ bot }: { bot: BotId | null }) {
  const { data: bots, isFetching } = useAnswer("bots", {});
  const removed = !!bot && !!bots && !isFetching && !bots.some(({ id }) => id === bot);
  useEffect(() => {
    if (removed) chooseSpeaker(null);
  }, [removed]);
  if (!bots?.length) return null;
  const choices = bots.map(({ id, name, sources }) => ({
    value: `${id}`,
    label: name,
    meaning: `Uses ${sources.map(({ name }) => name).join(", ") || "no source yet"}.`,
  }));
  return (
    <Choose
      label="Talk to"
      icon={bot ? Radar : MessageSquare}
      value={bot ? `${bot}` : ASK.value}
      choices={[ASK, ...choices]}
      disabled={false}
      onPick={(value) => chooseSpeaker(value === ASK.value ? null : Number(value))}
    />
  );
}
