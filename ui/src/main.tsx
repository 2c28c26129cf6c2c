// Starts the window.

import "./kit/tokens.css";
import "./kit/base.css";
import "./kit/kit.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { followChanges } from "./api/changes";
import { cache, prefetch } from "./api/hooks";
import { lazily } from "./kit/lazily";
import { listenForShortcuts } from "./kit/shortcuts";
import { ownApp } from "./shell/alone";
import { Frame } from "./shell/Frame";
import { followAddress } from "./shell/navigation";
import { followTheme } from "./shell/theme";
import { prefetchToday } from "./surfaces/today/Today";

const AppFrame = lazily(async () => (await import("./shell/AppFrame")).AppFrame);

followChanges();
// Asked for ahead of the first render, so that the host works while React does.
prefetchToday();
prefetch("routing_preview", { model: null, classification: "internal" });
followTheme();
followAddress();
listenForShortcuts();
void import("./kit/textUndo").then((text) => text.listenForTextUndo());
// The webview's menu is for text. Elsewhere it would offer a browser's Reload and Open in New Window.
window.addEventListener("contextmenu", (event) => {
  if (getSelection()?.isCollapsed && !(event.target as Element).matches("input, textarea")) event.preventDefault();
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={cache}>{ownApp ? <AppFrame /> : <Frame />}</QueryClientProvider>,
);
