// An item of the native menu that has keys presses them in the page.

import { onMac } from "../kit/shortcuts";
import { listenHere } from "./alone";

export function listenForMenuKeys() {
  const listening = listenHere<string>("press", ({ payload: key }) => {
    const held = { metaKey: onMac(), ctrlKey: !onMac(), shiftKey: key !== key.toLowerCase() };
    const press = new KeyboardEvent("keydown", { key, ...held, bubbles: true, cancelable: true });
    (document.activeElement ?? document.body).dispatchEvent(press);
  });
  return () => void listening.then((stop) => stop());
}
