// Short messages that say that something happened.

import { store } from "./store";

export type Toast = { id: number; status: "ok" | "info" | "fail"; text: string; offer?: Offer };
export type Offer = { label: string; run: () => unknown };

const SHOWN_MS = { plain: 3500, offering: 8000, fail: 12_000 };
const MOST_SHOWN = 3;
const LONG_MS = 2000;

export const toasts = store<Toast[]>([]);
let count = 0;

export function toast(status: Toast["status"], text: string, offer?: Offer) {
  const id = show(status, text, offer);
  setTimeout(() => dismiss(id), SHOWN_MS[status === "fail" ? status : offer ? "offering" : "plain"]);
}

/** Shown only if `work` takes long, and then until it ends. */
export function toastWhile<T>(work: Promise<T>, text: string, offer: Offer): Promise<T> {
  let id = 0;
  const timer = setTimeout(() => {
    id = show("info", text, offer);
  }, LONG_MS);
  return work.finally(() => {
    clearTimeout(timer);
    if (id) dismiss(id);
  });
}

function show(status: Toast["status"], text: string, offer?: Offer) {
  const id = ++count;
  // Good news gives way to whatever comes next. A failure stays to be read.
  const others = toasts.get().filter((other) => other.status === "fail" && other.text !== text);
  toasts.set([...others, { id, status, text, offer }].slice(-MOST_SHOWN));
  return id;
}

export function dismiss(id: number) {
  toasts.set(toasts.get().filter((other) => other.id !== id));
}
