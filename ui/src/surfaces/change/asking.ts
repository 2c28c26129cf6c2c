// The message being put together for an app's engineer. It is kept through a restart until the host has taken it.

import type { AppId, Approach, Classification, ModelId, Pointed } from "../../api/bindings";
import { saved, store, useStore } from "../../kit/store";
import { here, openApp } from "../../shell/navigation";
import { engineerShown } from "../../shell/panels";

export type Asking = {
  request: string;
  pointed: Pointed | null;
  outline: string | null;
  model: ModelId | null;
  classification: Classification;
  approach?: Approach;
};

const NOTHING: Asking = { request: "", pointed: null, outline: null, model: null, classification: "internal" };
const unsent = saved<{ [app: AppId]: Asking }>("asking", {});

// An app may be called `constructor`, which every object has.
const askingOf = (all: { [app: AppId]: Asking }, app: AppId): Asking => ({ ...NOTHING, ...all[app] });

export const useAsking = (app: AppId) => askingOf(useStore(unsent), app);

export function revise(app: AppId, change: Partial<Asking>) {
  unsent.set({ ...unsent.get(), [app]: { ...askingOf(unsent.get(), app), ...change } });
}

/** What was typed since sending is the start of the next message. */
export function forgetSent(app: AppId, sent: string) {
  const { request } = askingOf(unsent.get(), app);
  revise(app, {
    request: request.startsWith(sent) ? request.slice(sent.length) : request,
    pointed: null,
    outline: null,
    approach: undefined,
  });
}

/** Set until the panel, which may still be loading, has put the cursor in its box. */
export const wantsFocus = store(false);

/** Opens the panel, with any words after those that are there. The person sends them, having seen where they go. */
export function askEngineer(app: AppId, { request = "", outline }: { request?: string; outline?: string } = {}) {
  const before = askingOf(unsent.get(), app);
  revise(app, {
    request: before.request.includes(request) ? before.request : `${before.request}\n${request}`.trimStart(),
    outline: outline ?? before.outline,
  });
  const place = here.get();
  if (!("app" in place) || place.app !== app) openApp(app);
  engineerShown.set(true);
  wantsFocus.set(true);
}

export function hideEngineer() {
  if (document.activeElement?.closest(".beside")) document.querySelector("main")?.focus();
  engineerShown.set(false);
}
