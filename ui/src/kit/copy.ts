// Putting text on the clipboard, and saying so.

import { toast } from "./toast";

export function copy(text: string, says = "Copied") {
  report(navigator.clipboard.writeText(text), says);
}

/** WebKit lets only a click or a key press claim the clipboard, so it is claimed now and filled later. */
export function copyWhenReady(text: Promise<string>, says: string) {
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  // If no text comes, whoever asked for it says why.
  text.then(
    () => report(written, says),
    () => written.catch(() => {}),
  );
}

function report(written: Promise<void>, says: string) {
  written.then(
    () => toast("ok", says),
    () => toast("fail", "The clipboard refused it. Select the text and copy it."),
  );
}
