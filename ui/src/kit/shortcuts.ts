// Keyboard shortcuts, such as `n` or `mod+enter`. A shortcut presses the control that carries it in `data-shortcut`,
// so it works exactly when that control is there and enabled.

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

export const onMac = () => navigator.platform.startsWith("Mac");
const KEYS: Record<string, string> = {
  space: " ",
  esc: "escape",
  left: "arrowleft",
  right: "arrowright",
  up: "arrowup",
  down: "arrowdown",
};

function split(shortcut: string) {
  const parts = shortcut.toLowerCase().split(/\+(?!$)/);
  return { key: parts.pop() ?? "", held: new Set(parts) };
}

export function matches(shortcut: string, press: Press, mac = onMac()): boolean {
  const { key, held } = split(shortcut);
  // Which symbols and digits take Shift depends on the keyboard.
  const anyShift = /^[^a-z]$/.test(key) && !held.has("shift");
  return (
    press.key.toLowerCase() === (KEYS[key] ?? key) &&
    press.ctrlKey === (held.has("ctrl") || (held.has("mod") && !mac)) &&
    press.metaKey === (held.has("mod") && mac) &&
    press.altKey === held.has("alt") &&
    (anyShift || press.shiftKey === held.has("shift"))
  );
}

export function spell(shortcut: string, mac = onMac()): string {
  const { key, held } = split(shortcut);
  const names: Record<string, string> = mac ? { mod: "⌘", alt: "⌥", shift: "⇧", enter: "↵" } : { mod: "Ctrl" };
  return [...held, key].map((part) => names[part] ?? part.charAt(0).toUpperCase() + part.slice(1)).join(" ");
}

/** Whether the focused element has its own use for this key. */
function isTaken({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || ctrlKey || metaKey) return false;
  const presses =
    ((key === "Enter" || key === " ") && target.matches("button, summary, input")) ||
    (key === "Enter" && target.matches("a"));
  return presses || target.matches("input:not([type=checkbox]), textarea, select");
}

export function listenForShortcuts() {
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.repeat || event.isComposing || isTaken(event)) return;
    const focused = document.activeElement;
    const scope =
      focused?.closest("dialog, [role=dialog], [role=menu]") ?? document.querySelector("dialog[open]") ?? document;
    // Where several forms have the shortcut, it is meant for the one being filled in.
    const control = [focused?.closest("form"), scope]
      .flatMap((within) => [...(within?.querySelectorAll<HTMLElement>("[data-shortcut]") ?? [])])
      .find((candidate) => matches(candidate.dataset.shortcut ?? "", event));
    if (!control) return;
    event.preventDefault();
    if (control.matches("input, textarea")) control.focus();
    else control.click();
  });
}
