// Starts an evaluation, or gives the command that does the same.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Copy, Play } from "lucide-react";
import { useState } from "react";
import type { ModelId, NewEvaluation } from "../../api/bindings";
import { ask, useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { SelectField } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { humanise } from "../../kit/words";
import { CloudConfirm } from "../build/CloudConfirm";
import { isRefused, Refusal, useRouting } from "../build/RouteChoice";
import { ModelButton } from "../settings/ModelButton";

const ABOUT = "It works in a scratch folder, so your apps, data and lessons stay as they are.";
const AS_SHIPPED = {
  classification: "internal",
  confirmed: false,
  conditions: [],
  stages: null,
  repeats: null,
} satisfies Partial<NewEvaluation>;

export function Measure() {
  const [picked, setPicked] = useState<ModelId | null>(null);
  const [only, setOnly] = useState("");
  const [confirming, setConfirming] = useState(false);
  const routes = useAnswer("model_settings", {}).data?.routes ?? [];
  const cases = useAnswer("eval_cases", {}).data ?? [];
  const routing = useRouting(picked, AS_SHIPPED.classification);
  const model = routing?.model ?? picked;
  const evaluation = { ...AS_SHIPPED, model, cases: only ? [only] : [] };
  const estimate = useQuery({ ...ask("eval_estimate", { evaluation }), placeholderData: keepPreviousData });
  const start = useCommand("eval_start", { says: (id) => `Evaluation ${id} has started` });
  const send = (confirmed: boolean) => start.mutate({ evaluation: { ...evaluation, confirmed } });
  const choices = [
    { value: "", label: "The whole suite" },
    ...cases.map(({ number, name }) => ({
      value: String(number),
      label: `${number}. ${humanise(name.replaceAll("-", " "))}`,
    })),
  ];
  return (
    <Section title="Measure a model" about={ABOUT}>
      <div className="card padded stack eval-measure">
        <div className="eval-choices">
          <div className="field">
            <span aria-hidden>Model</span>
            <ModelButton
              label="Model"
              className="input"
              model={model}
              location={routing?.location ?? null}
              disabled={routes.length === 0}
              onPick={setPicked}
            />
          </div>
          <SelectField label="Cases" value={only} choices={choices} onChange={setOnly} />
        </div>
        {routing && isRefused(routing) && <Refusal routing={routing} />}
        <Answered query={estimate}>
          {({ text, command }) => (
            <>
              <div className="line">
                <pre className="grow">{command}</pre>
                <IconButton label="Copy the command" icon={Copy} onClick={() => copy(command)} />
              </div>
              <div className="line">
                <p className="grow soft">{text}</p>
                <Button
                  look="primary"
                  icon={Play}
                  data-command="Start an evaluation"
                  busy={start.isPending}
                  disabled={!routing || isRefused(routing)}
                  onClick={() => (routing?.verdict === "confirm" ? setConfirming(true) : send(false))}
                >
                  Start
                </Button>
              </div>
            </>
          )}
        </Answered>
      </div>
      {confirming && model && (
        <CloudConfirm model={model} of="evaluation" onConfirm={() => send(true)} onClose={() => setConfirming(false)} />
      )}
    </Section>
  );
}
