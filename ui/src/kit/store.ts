// State that outlives the component that shows it.

import { useSyncExternalStore } from "react";

export type Store<T> = { get: () => T; set: (value: T) => void; subscribe: (listener: () => void) => () => void };

export function store<T>(value: T): Store<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A store that also outlives a restart, and is the same in every window. */
export function saved<T>(key: string, initial: T): Store<T> {
  const text = localStorage.getItem(key);
  const made = store(text === null ? initial : (JSON.parse(text) as T));
  made.subscribe(() => localStorage.setItem(key, JSON.stringify(made.get())));
  window.addEventListener("storage", (event) => {
    // Read afresh, so that two windows cannot pass an older value back and forth.
    if (event.key === key && event.newValue !== null)
      made.set(JSON.parse(localStorage.getItem(key) ?? event.newValue) as T);
  });
  return made;
}

export function useStore<T>(source: Store<T>): T {
  return useSyncExternalStore(source.subscribe, source.get);
}

const stores = new Map<string, Store<unknown>>();

/** The one store of this name, for as long as the window is open. */
export function kept<T>(key: string, initial: T): Store<T> {
  if (!stores.has(key)) stores.set(key, store<unknown>(initial));
  return stores.get(key) as Store<T>;
}

/** Like `useState`, but the value is still there after a visit to another page. */
export function useKept<T>(key: string, initial: T) {
  const source = kept(key, initial);
  return [useStore(source), source.set] as const;
}
