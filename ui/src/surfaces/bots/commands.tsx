// What can be done with a bot from anywhere: its page, the list and the palette.

import { MessageSquare, Play, Plus, Radar } from "lucide-react";
import { useAnswer, useCommand } from "../../api/hooks";

import { store } from "../../kit/store";
import { toast } from "../../kit/toast";
import { go, here } from "../../shell/navigation";
import { address } from "../../shell/place";
import { talkTo } from "../ask/opening";
import type { Draft } from "./draft";

/** What the form for a new bot starts with, while it is open. */
export const adding = store<Partial<Draft> | null>(null);

/** The host runs it or says why not, and either is told. */
export function useRunNow() {
  const bots = useAnswer("bots", {}).data;
  return useCommand("bot_run", {
    done: ({ bot, outcome, text, unreached }) => {
      const name = bots?.find(({ id }) => id === bot)?.name;
      const whole = (outcome === "quiet" || outcome === "raised") && unreached.length === 0;
      const said = `${name ?? "The bot"}${outcome === "skipped" ? " did not run. " : ": "}${text}`;
      const see = { label: "See", run: () => go({ at: "bots", bot }) };
      toast(
        outcome === "failed" ? "fail" : whole ? "ok" : "info",
        said,
        address(here.get()) === address({ at: "bots", bot }) ? undefined : see,
      );
    },
  });
}

export function useBotCommands() {
  const bots = useAnswer("bots", {}).data ?? [];
  const run = useRunNow();
  const add = () => {
    go({ at: "bots" });
    adding.set({});
  };
  const show = (bot: number) => go({ at: "bots", bot });
  return [
    ...bots.flatMap(({ id, name }) => [
      { title: name, note: "Bot", icon: <Radar />, run: () => show(id) },
      { title: `Talk to ${name}`, icon: <MessageSquare />, run: () => talkTo(id) },
      {
        title: `Run ${name} now`,
        note: "Check in",
        icon: <Play />,
        run: () => {
          show(id);
          run.mutate({ bot: id });
        },
      },
    ]),
    { title: "New bot", icon: <Plus />, run: add },
  ];
}
