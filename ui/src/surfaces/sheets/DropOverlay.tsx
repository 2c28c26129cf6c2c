// Takes the files that are dropped on the window, and says beforehand what would become of them.

import "../../kit/floating.css";
import "./sheets.css";
import { FileSpreadsheet } from "lucide-react";
import { useEffect, useState } from "react";
import type { ChosenFile } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { listenHere } from "../../shell/alone";
import { here } from "../../shell/navigation";
import type { Place } from "../../shell/place";
import { sheetWork } from "./open";

type Dragged = { phase: "over" | "leave" | "drop"; x: number; y: number; files: ChosenFile[] };

/** Not in a review, where the person may think that rows would go to the copy. */
const appOf = (place: Place) => ("app" in place && place.at !== "review" ? place.app : undefined);

export function DropOverlay() {
  const [over, setOver] = useState(false);
  const app = appOf(useStore(here));
  const name = useAnswer("apps", {}).data?.find(({ id }) => id === app)?.name;
  useEffect(() => {
    const listening = listenHere<Dragged>("files", ({ payload: { phase, x, y, files } }) => {
      const field = document.elementFromPoint(x, y)?.closest("[data-takes-files]");
      const isFree = !field && !document.querySelector("dialog[open]");
      for (const other of document.querySelectorAll("[data-takes-files]"))
        other.toggleAttribute("data-over", other === field && phase === "over");
      setOver(phase === "over" && isFree);
      if (phase !== "drop") return;
      if (field) field.dispatchEvent(new CustomEvent("dropped", { detail: files }));
      else if (isFree) take(files);
      else toast("info", "Close this dialog first, then drop the file again.");
    });
    return () => void listening.then((stop) => stop());
  }, []);
  return (
    over && (
      <div className="drop-overlay" role="status">
        <div className="floating line">
          <span className="tile">
            <FileSpreadsheet />
          </span>
          <div>
            <h2>{name ? `Drop to import rows into ${name}` : "Drop to start an app from this file"}</h2>
            <p className="soft">CSV, TSV, Excel, ODS or JSON. You see a preview first.</p>
          </div>
        </div>
      </div>
    )
  );
}

function take([file, ...others]: ChosenFile[]) {
  const app = appOf(here.get());
  if (others.length > 0) toast("info", "Drop one file at a time.");
  else if (file) sheetWork.set(app ? { to: "import", app, file } : { to: "start", file });
  else toast("info", "That is not a file. Drop a spreadsheet, not a folder or a link.");
}
