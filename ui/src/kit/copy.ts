// Putting text on the clipboard, and saying so.

import { toast } from "./toast";

export function copy(text: string, says = "Copied") {
  navigator.clipboard.writeText(text).then(
    () => toast("ok", says),
    () => toast("fail", "The clipboard refused it. Select the text and copy it."),
  );
}
