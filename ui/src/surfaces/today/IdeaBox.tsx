// Where a build begins. The model, its route and the classification show before anything is sent.

import { Paperclip } from "lucide-react";
import { useEffect, useState } from "react";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Composer } from "../../kit/Composer";
import { lazily } from "../../kit/lazily";
import { Notice } from "../../kit/Status";
import { useStore } from "../../kit/store";
import { go } from "../../shell/navigation";
import { useScope } from "../../shell/scope";
import { isRefused, Refusal, RouteChoice, useRouting } from "../build/RouteChoice";
import { ApproachChoice } from "../plans/ApproachChoice";
import { startFromSheet } from "../sheets/open";
import { withSpoken } from "../voice/recordings";
import { VoiceButton } from "../voice/VoiceButton";
import { IDEA_BOX, idea, NO_IDEA, reviseIdea } from "./idea";

const CloudConfirm = lazily(async () => (await import("../build/CloudConfirm")).CloudConfirm);

export function IdeaBox() {
  const { text, model, classification, approach } = useStore(idea);
  const project = useScope();
  const settings = useAnswer("model_settings", {}).data;
  const routing = useRouting(model, classification);
  const start = useCommand("build_start", {
    showsFailure: true,
    done: (build) => {
      idea.set(NO_IDEA);
      go({ at: "build", build: build.id });
    },
  });
  const [confirming, setConfirming] = useState(false);
  // A failure speaks of the routing that it met, and goes when that changes.
  useEffect(() => routing && start.reset, [routing, start.reset]);

  // The model that is shown is the one that is sent, even if the default has just changed.
  const send = (confirmed: boolean) =>
    start.mutate({
      build: {
        request: text,
        model: routing?.model ?? model,
        classification,
        confirmed,
        approach,
        project,
        yes: false,
      },
    });
  const build = () => {
    if (start.isPending) return;
    if (routing?.verdict === "confirm") setConfirming(true);
    else send(false);
  };
  const revise: typeof reviseIdea = (change) => {
    start.reset();
    reviseIdea(change);
  };
  const refused = routing && isRefused(routing);

  return (
    <div className="stack idea">
      <Composer
        id={IDEA_BOX}
        label="Describe the app you want"
        placeholder="Build me a reading log, with ratings and how many books I finish each month…"
        rows={2}
        autoFocus
        value={text}
        onChange={(text) => revise({ text })}
        onSend={build}
      >
        <RouteChoice routing={routing} classification={classification} onChange={revise} />
        <ApproachChoice value={approach} onChange={(approach) => revise({ approach })} />
        <span className="grow" />
        <VoiceButton
          name="idea"
          classification={classification}
          onText={(spoken, classification) => revise({ text: withSpoken(text, spoken), classification })}
        />
        <IconButton label="Add a spreadsheet" icon={Paperclip} onClick={startFromSheet} />
        <Button look="primary" disabled={!text.trim()} busy={start.isPending} onClick={build}>
          Build
        </Button>
      </Composer>
      {refused && routing.model ? (
        <Refusal routing={routing} />
      ) : refused && !settings?.configError ? (
        start.isError && <Notice is="info">Connect a model below, then build. Your words are kept.</Notice>
      ) : (
        start.error && <Notice is="fail">{start.error.message}</Notice>
      )}
      {confirming && routing?.model && (
        <CloudConfirm
          model={routing.model}
          of="build"
          onConfirm={() => send(true)}
          onClose={() => setConfirming(false)}
        />
      )}
    </div>
  );
}
