// Needs you by itself, which is where a ping leads.

import type { BotId, Need } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Heading } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { NeedsYou } from "./NeedsYou";

export function NeedsScreen() {
  return (
    <div className="screen">
      <Heading title="Needs you" about="What your bots found, and whatever waits for your answer." />
      <h2 className="unseen">Waiting</h2>
      <Answered query={useAnswer("needs", {})}>{(needs) => <WholeList needs={needs} bot={null} />}</Answered>
    </div>
  );
}

/** With what was hidden, and for one bot or all. */
export function WholeList({ needs, bot }: { needs: Need[]; bot: BotId | null }) {
  const hidden = useAnswer("items_hidden", { bot }).data;
  return (
    <Answered query={useAnswer("tasks", {})}>
      {(all) => (
        <NeedsYou
          needs={needs}
          tasks={all.filter(({ item: { raiser } }) => bot === null || (raiser.kind === "bot" && raiser.bot === bot))}
          hidden={hidden}
        />
      )}
    </Answered>
  );
}
