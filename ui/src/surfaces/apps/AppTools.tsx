// In the tab bar while an app is open: undo, redo, printing, and the way to the engineer.

import "./apps.css";
import { Redo2, Sparkles, Undo2 } from "lucide-react";
import { Button, IconButton } from "../../kit/Button";
import { useStore } from "../../kit/store";
import { KEYS } from "../../kit/textUndo";
import { ArrangeButton } from "../../renderer/layout/ArrangeButton";
import { PrintButton } from "../../renderer/paper/PrintButton";
import { takeStep } from "../../renderer/undo";
import type { Target } from "../../shell/navigation";
import { engineerShown } from "../../shell/panels";
import type { AppPlace } from "../../shell/place";
import { askEngineer, hideEngineer } from "../change/asking";

export function AppTools({ place }: { place: AppPlace }) {
  const shown = useStore(engineerShown);
  const target: Target = { app: place.app, stage: place.at === "review" ? "preview" : "live" };
  const where = place.at === "review" ? " in the preview" : "";
  return (
    <>
      {"path" in place && (
        <>
          <IconButton
            label={`Undo the last edit${where}`}
            icon={Undo2}
            shortcut={KEYS.undo}
            data-command={`Undo${where}`}
            onClick={() => takeStep("undo", target)}
          />
          <IconButton
            label={`Redo the last edit${where}`}
            icon={Redo2}
            shortcut={KEYS.redo}
            data-command={`Redo${where}`}
            onClick={() => takeStep("redo", target)}
          />
          <ArrangeButton app={place.app} />
          <PrintButton target={target} path={place.path} />
        </>
      )}
      <Button
        look="quiet"
        className="keeps-words"
        icon={Sparkles}
        shortcut="mod+j"
        aria-label="Ask for a change"
        aria-expanded={shown}
        data-command={shown ? "Close the engineer" : "Ask the engineer for a change"}
        onClick={() => (shown ? hideEngineer() : askEngineer(place.app))}
      >
        Ask for a change
      </Button>
    </>
  );
}
