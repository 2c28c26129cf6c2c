// Why a build or a change stopped short, and Retry, with the same model or another.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { BuildFailure, Classification, ModelId, Retry } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Status";
import { ModelButton } from "../settings/ModelButton";
import { CloudConfirm } from "./CloudConfirm";
import { useRouting } from "./RouteChoice";

type Props = {
  of: "build" | "change";
  work: { model: ModelId; classification: Classification };
  failure: BuildFailure;
  onRetry: (retry: Retry) => Promise<unknown>;
};

export function Setback({ of, work, failure, onRetry }: Props) {
  const [model, setModel] = useState(work.model);
  const routing = useRouting(model, work.classification);
  const retry = useMutation({ mutationFn: (confirmed: boolean) => onRetry({ model, confirmed }) });
  const stopped = failure.code === "cancelled";
  // Only the host knows whether an earlier yes covers this route.
  const unconfirmed = retry.error?.code === "unconfirmed";
  const pick = (model: ModelId) => {
    retry.reset();
    setModel(model);
  };
  const actions = (
    <div className="line retry">
      <ModelButton
        label="Retry with"
        className="button"
        model={model}
        location={routing?.location ?? null}
        disabled={false}
        onPick={pick}
      />
      <Button look="primary" data-command="Retry" busy={retry.isPending} onClick={() => retry.mutate(false)}>
        Retry
      </Button>
    </div>
  );
  return (
    <>
      <Notice is={stopped ? "off" : "fail"} word={stopped ? "Stopped" : "Failed"} actions={actions}>
        {stopped ? "Retry goes on from here, with this model or another." : failure.message}
        {failure.tried.length > 0 && (
          <>
            <h3 className="tried">What was tried</h3>
            <ol className="bullets soft">
              {failure.tried.map((attempt, index) => (
                <li key={index}>{attempt}</li>
              ))}
            </ol>
          </>
        )}
      </Notice>
      {unconfirmed ? (
        <CloudConfirm model={model} of={of} onConfirm={() => retry.mutate(true)} onClose={retry.reset} />
      ) : (
        retry.error && (
          <Notice is="warn" word="Not retried">
            {retry.error.message}
          </Notice>
        )
      )}
    </>
  );
}
