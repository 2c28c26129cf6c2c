// What sending would do, and the yeses that it needs first. The host decides both.

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { AskChoice, AskPreview } from "../../api/bindings";
import { ask, cache } from "../../api/hooks";
import { Confirm } from "../../kit/Dialog";
import { useStore } from "../../kit/store";
import { CLASSIFICATIONS, modelParts } from "../../kit/words";
import { here } from "../../shell/navigation";
import { useScope } from "../../shell/scope";
import { attached, type Open, useDraft } from "./opening";

export function useChoice(id: Open) {
  const draft = useDraft(id);
  const { bot, model, classification, tier } = draft;
  const chips = attached(draft, useStore(here));
  const choice: AskChoice = {
    chips,
    bot,
    project: useScope(),
    model,
    classification,
    tier,
    cloudConfirmed: false,
    loweringConfirmed: false,
  };
  const preview = useQuery({ ...ask("ask_preview", { conversation: id, choice }), placeholderData: keepPreviousData });
  return { draft, chips, choice, preview: preview.data, failure: preview.error };
}

type Question = { about: "lowering" | "cloud"; choice: AskChoice; preview: AskPreview };

/** `work` runs once the person has given every yes. `question` is the dialog that asks for the next. */
export function useConfirmed(id: Open, work: (choice: AskChoice) => Promise<unknown>) {
  const [asking, setAsking] = useState<Question | null>(null);
  const attempt = useMutation({
    mutationFn: async ({ choice, seen }: { choice: AskChoice; seen?: AskPreview }) => {
      const preview = seen ?? (await cache.fetchQuery(ask("ask_preview", { conversation: id, choice })));
      if (preview.refusal) throw preview.refusal;
      if (preview.lowering && !choice.loweringConfirmed) setAsking({ about: "lowering", choice, preview });
      else if (preview.routing.verdict === "confirm" && !choice.cloudConfirmed)
        setAsking({ about: "cloud", choice, preview });
      // The model that is shown is the one that is asked, even if the default has just changed.
      else await work({ ...choice, model: preview.routing.model });
    },
  });
  const agree = ({ about, choice, preview }: Question) => {
    const yes = about === "cloud" ? { cloudConfirmed: true } : { loweringConfirmed: true };
    attempt.mutate({ choice: { ...choice, ...yes }, seen: preview });
  };
  return {
    start: (choice: AskChoice) => attempt.isPending || attempt.mutate({ choice }),
    busy: attempt.isPending,
    failure: attempt.error,
    reset: attempt.reset,
    question: asking && (
      <Asking key={asking.about} {...asking} onConfirm={() => agree(asking)} onClose={() => setAsking(null)} />
    ),
  };
}

function Asking({ about, preview, onConfirm, onClose }: Question & { onConfirm: () => void; onClose: () => void }) {
  const chosen = CLASSIFICATIONS[preview.routing.classification];
  const { name, route } = modelParts(preview.routing.model ?? "");
  return about === "lowering" ? (
    <Confirm title="Lower the classification?" verb="Lower it" {...{ onConfirm, onClose }}>
      This would be {CLASSIFICATIONS[preview.suggested].label}, and you chose {chosen.label}. {chosen.meaning} It goes
      to {name} on the route “{route}”.
    </Confirm>
  ) : (
    <Confirm title="Send this to a cloud model?" verb="Send" {...{ onConfirm, onClose }}>
      Your messages, what is attached and what Ask reads to answer them will leave this machine, for {name} on the route
      “{route}”. Private data is never sent. This holds for this conversation only.
    </Confirm>
  );
}
