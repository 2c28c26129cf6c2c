// Starts the window.

import "./kit/tokens.css";
import "./kit/base.css";
import "./kit/kit.css";
import { QueryClientProvider, QueryObserver } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { followChanges } from "./api/changes";
import { ask, cache, prefetch } from "./api/hooks";
import { catchLostFocus } from "./kit/landing";
import { lazily } from "./kit/lazily";
import { decimalMark, locale } from "./kit/locale";
import { listenForShortcuts } from "./kit/shortcuts";
import { useStore } from "./kit/store";
import { ownApp } from "./shell/alone";
import { Frame } from "./shell/Frame";
import { followAddress } from "./shell/navigation";
import { followTheme } from "./shell/theme";
import { prefetchToday } from "./surfaces/today/Today";

const MOST_WAIT_MS = 100;

const AppFrame = lazily(async () => (await import("./shell/AppFrame")).AppFrame);

function followLocale() {
  new QueryObserver(cache, ask("locale", {})).subscribe(({ data }) => {
    if (!data) return;
    decimalMark.set(/,\d\d$/.test(data.number) ? "," : ".");
    locale.set(data.tag);
  });
  return prefetch("locale", {});
}

/** Drawn again when the locale changes. */
function Root() {
  useStore(locale);
  return ownApp ? <AppFrame /> : <Frame />;
}

followChanges();
const answers = [
  prefetchToday(),
  followLocale(),
  prefetch("routing_preview", { model: null, classification: "internal" }),
];
followTheme();
followAddress();
listenForShortcuts();
catchLostFocus();
void import("./kit/textUndo").then((text) => text.listenForTextUndo());
// The webview's menu is for text. Elsewhere it would offer a browser's Reload and Open in New Window.
window.addEventListener("contextmenu", (event) => {
  if (getSelection()?.isCollapsed && !(event.target as Element).matches("input, textarea")) event.preventDefault();
});

// The first answers come sooner than an empty frame could be drawn, so it is drawn once, with them.
const patience = new Promise((spent) => setTimeout(spent, MOST_WAIT_MS));
void Promise.race([Promise.all(answers), patience]).then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <QueryClientProvider client={cache}>
      <Root />
    </QueryClientProvider>,
  ),
);
