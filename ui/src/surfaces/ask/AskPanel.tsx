// Ask, on the right of any screen.

import { Maximize2, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { IconButton } from "../../kit/Button";
import { useStore } from "../../kit/store";
import { BesideEdge } from "../../shell/BesideEdge";
import { Conversation } from "./Conversation";
import { hideAsk, inPanel, widen } from "./opening";

export function AskPanel() {
  const id = useStore(inPanel);
  // A dialog or a list that is open has its own use for Escape.
  const backToThePage = ({ key, target }: KeyboardEvent) => {
    if (key === "Escape" && (target as Element).matches(".composer > textarea"))
      document.querySelector("main")?.focus();
  };
  return (
    <aside className="beside ask" aria-label="Ask" onKeyDown={backToThePage}>
      <Conversation
        id={id}
        heading="h2"
        onBegun={inPanel.set}
        tools={
          <>
            <IconButton
              label="Widen into a tab"
              icon={Maximize2}
              shortcut="mod+shift+l"
              data-command="Widen Ask into a tab"
              onClick={() => widen(id)}
            />
            <IconButton label="Close Ask" icon={X} onClick={hideAsk} />
          </>
        }
      />
      <BesideEdge />
    </aside>
  );
}
