// Which window this is: the main one, or an app's own.

import { type EventCallback, listen } from "@tauri-apps/api/event";
import { type Store, saved, store } from "../kit/store";

/** The app that has this window to itself. */
export const ownApp = new URLSearchParams(location.search).get("app");

/** The windows share their storage, and an app's own must not move the main one. */
export const savedInMain = <T>(key: string, initial: T): Store<T> => (ownApp ? store(initial) : saved(key, initial));

/** A plain `listen` also hears what is meant for the other windows. */
export const listenHere = <T>(event: string, handler: EventCallback<T>) =>
  listen<T>(event, handler, { target: ownApp ? `app-${ownApp}` : "main" });
