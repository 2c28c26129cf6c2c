// The way to the panel, in the top bar of every window.

import { MessageSquare } from "lucide-react";
import type { MouseEvent } from "react";
import { Button } from "../../kit/Button";
import { useStore } from "../../kit/store";
import { useBeside } from "../../shell/Beside";
import { here } from "../../shell/navigation";
import { selectionChip } from "./chips";
import { hideAsk, openAsk } from "./opening";

export function AskButton() {
  const place = useStore(here);
  const shown = useBeside(place) === "ask";
  // A click shows or hides it. The keys first bring the cursor there, with any selected text.
  const press = ({ detail: clicks }: MouseEvent) => {
    const text = document.activeElement?.matches("input, textarea") ? "" : `${getSelection()}`.trim();
    if (text) openAsk({ chips: [selectionChip(text, place)] });
    else if (shown && (clicks > 0 || document.activeElement?.closest(".beside"))) hideAsk();
    else openAsk();
  };
  return (
    <Button
      look="quiet"
      icon={MessageSquare}
      shortcut="mod+l"
      aria-label="Ask"
      title="Ask"
      aria-expanded={shown}
      onClick={press}
    >
      Ask
    </Button>
  );
}
