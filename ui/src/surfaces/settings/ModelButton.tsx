// Shows a model, its route and where it runs, and opens the list of others.

import { ChevronDown, Cloud, Laptop } from "lucide-react";
import { useState } from "react";
import type { Classification, Location, ModelId } from "../../api/bindings";
import { lazily } from "../../kit/lazily";
import { LOCATIONS, modelParts } from "../../kit/words";
import type { Listing } from "./routeModels";

const ModelPicker = lazily(async () => (await import("./ModelPicker")).ModelPicker);

type Props = {
  label: string;
  className: string;
  model: ModelId | null;
  /** What it says with no model. */
  unset?: string;
  location: Location | null;
  /** With it, only the models that may see it are offered. */
  classification?: Classification;
  listing?: Listing;
  disabled: boolean;
  onPick: (model: ModelId) => void;
};

export function ModelButton({ label, className, model, unset, location, disabled, ...picker }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const parts = model ? modelParts(model) : null;
  return (
    <>
      <button
        type="button"
        className={`${className} model-button`}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        disabled={disabled}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        <span className="unseen">{label}: </span>
        {location && (location === "local" ? <Laptop /> : <Cloud />)}
        <span className="clip">{parts?.name ?? unset ?? "No model"}</span>
        <span className="grow faint" />
        <span className="faint">{[parts?.route, location && LOCATIONS[location]].filter(Boolean).join(" · ")}</span>
        <ChevronDown />
      </button>
      {anchor && <ModelPicker {...picker} anchor={anchor} model={model} onClose={() => setAnchor(null)} />}
    </>
  );
}
