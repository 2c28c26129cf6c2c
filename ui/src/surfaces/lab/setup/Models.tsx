// How an experiment runs, and on which models.

import { Cloud, Laptop, Plus, X } from "lucide-react";
import { useState } from "react";
import type { Classification, ModelId } from "../../../api/bindings";
import { useAnswer } from "../../../api/hooks";
import { Button, IconButton } from "../../../kit/Button";
import { ClassificationField, Field, SelectField } from "../../../kit/fields";
import { Segments } from "../../../kit/Segments";
import { Status } from "../../../kit/Status";
import { LOCATIONS, modelParts } from "../../../kit/words";
import { address } from "../../../shell/place";
import { isRefused, useRouting } from "../../build/RouteChoice";
import { ModelButton } from "../../settings/ModelButton";
import { ModelPicker } from "../../settings/ModelPicker";
import { ARTIFACT_CHOICES, MODE_MEANINGS, MODES } from "../words";
import type { PartProps } from "./draft";
import { FieldFailure, TextField } from "./parts";

export function Models(props: PartProps) {
  const { draft, revise, failureAt } = props;
  const { mode, classification, models } = draft;
  const hasRubric = [draft, ...draft.inputs].some(({ checks }) => checks.some(({ kind }) => kind === "rubric"));
  return (
    <>
      <div className="set-up-pair">
        <SelectField
          label="What to test"
          failure={failureAt("artifact")}
          value={draft.artifact}
          choices={ARTIFACT_CHOICES}
          onChange={(artifact) => revise({ artifact })}
        />
        <Field label="Mode" help={MODE_MEANINGS[mode]} failure={failureAt("mode")}>
          {() => <Segments of="Mode" choices={MODES} value={mode} onChange={(mode) => revise({ mode })} />}
        </Field>
        <ClassificationField
          failure={failureAt("classification")}
          value={classification}
          onChange={(classification) => revise({ classification })}
        />
        <TextField
          label="Repeats"
          type="number"
          help="Each is a real call. More of them tell a difference from noise."
          failure={failureAt("repeats")}
          value={draft.repeats}
          onChange={(repeats) => revise({ repeats })}
        />
      </div>
      <section className="stack" aria-label="Models">
        <h3>Models</h3>
        {models.length > 0 && (
          <ul className="card rows">
            {models.map((model, index) => (
              <Model
                key={model}
                model={model}
                classification={classification}
                failure={failureAt(`models.${index}`)}
                onRemove={() => revise({ models: models.toSpliced(index, 1) })}
              />
            ))}
          </ul>
        )}
        <FieldFailure message={failureAt("models")} />
        <AddModel
          classification={classification}
          onPick={(model) => revise({ models: [...new Set([...models, model])] })}
        />
      </section>
      {(draft.grader || hasRubric) && <Grader {...props} />}
    </>
  );
}

function Grader({ draft: { grader, models, classification }, revise, failureAt }: PartProps) {
  const routing = useRouting(grader, classification);
  return (
    <Field
      label="Rubrics are graded by"
      help="One model grades them all, so that they can be compared."
      failure={failureAt("grader")}
    >
      {() => (
        <div className="line">
          <ModelButton
            label="Grader"
            className="input"
            model={grader}
            unset={`The first model${models[0] ? `, ${modelParts(models[0]).name}` : ""}`}
            location={grader ? (routing?.location ?? null) : null}
            classification={classification}
            disabled={false}
            onPick={(model) => revise({ grader: model })}
          />
          {grader && (
            <IconButton label="Grade with the first model" icon={X} onClick={() => revise({ grader: null })} />
          )}
        </div>
      )}
    </Field>
  );
}

type ModelProps = { model: ModelId; classification: Classification; failure?: string; onRemove: () => void };

function Model({ model, classification, failure, onRemove }: ModelProps) {
  const routing = useRouting(model, classification);
  const { route, name } = modelParts(model);
  const refusal = routing && isRefused(routing) && routing.reason;
  return (
    <li className="set-up-row">
      {routing?.location === "local" ? <Laptop /> : <Cloud />}
      <div className="grow">
        <p className="clip">
          {name}{" "}
          <span className="faint">
            {[route, routing?.location && LOCATIONS[routing.location]].filter(Boolean).join(" · ")}
          </span>
        </p>
        {failure ? <FieldFailure message={failure} /> : refusal && <p className="faint">{refusal}</p>}
      </div>
      {refusal && <Status is="warn">{routing.verdict === "denied" ? "Not allowed" : "No route"}</Status>}
      {routing?.verdict === "confirm" && <Status is="info">Asks first</Status>}
      <IconButton label={`Remove ${model}`} icon={X} onClick={onRemove} />
    </li>
  );
}

/** The list offers what the classification allows, and names the routes that it does not. */
export function AddModel({
  classification,
  onPick,
}: {
  classification: Classification;
  onPick: (model: ModelId) => void;
}) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (useAnswer("model_settings", {}).data?.routes.length === 0)
    return (
      <p className="soft">
        Whittle has no route to a model yet.{" "}
        <a className="link" href={address({ at: "settings", page: "models" })}>
          Add one in Settings
        </a>
      </p>
    );
  return (
    <div>
      <Button
        icon={Plus}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        Add model
      </Button>
      {anchor && (
        <ModelPicker
          anchor={anchor}
          model={null}
          classification={classification}
          onPick={onPick}
          onClose={() => setAnchor(null)}
        />
      )}
    </div>
  );
}
