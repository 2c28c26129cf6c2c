// When the control that has the focus goes, the focus lands where it was, and the keyboard goes on from there.

/** A list or a popover that knows a better place has this long to put the focus there. */
const GRACE_MS = 50;

/** Whether nothing in particular has the focus. */
export const isAdrift = () => !!document.activeElement?.matches("body, dialog, [data-landing]");

/** The focused control and all that is around it, each with the rows that were beside it. */
let trail: { element: Element; beside: (Element | null)[] }[] = [];

function note({ target }: FocusEvent) {
  trail = [];
  for (let element = target as Element | null; element; element = element.parentElement)
    trail.push({
      element,
      beside: element.matches("li, tr") ? [element.nextElementSibling, element.previousElementSibling] : [],
    });
}

/** On a row or a container, and never on a button, which a key that is still down would press. */
function landOn(place: Element | null | undefined) {
  if (!(place instanceof HTMLElement && place.closest("main, dialog, aside, nav"))) return false;
  if (!place.hasAttribute("tabindex")) {
    const leave = () => ["tabindex", "data-landing"].map((name) => place.removeAttribute(name));
    place.tabIndex = -1;
    place.dataset.landing = "";
    place.addEventListener("blur", leave, { once: true });
  }
  place.focus({ preventScroll: true });
  return document.activeElement === place;
}

let opener: HTMLElement | null = null;

/** A menu or a popover says this as it takes the focus, since it will be gone before a dialog that it opens is. */
export function openedBy(button: HTMLElement | null) {
  opener = button;
}

/** For a dialog that is about to open. Gives what to call once it has closed. */
export function keepOpener() {
  const [button, focused] = [opener, document.activeElement];
  return () => {
    if (focused === document.body || !focused?.isConnected) button?.focus({ preventScroll: true });
  };
}

export function catchLostFocus() {
  addEventListener("focusin", () => openedBy(null), true);
  addEventListener("focusin", note);
  addEventListener("pointerdown", () => trail.splice(0), true);
  new MutationObserver(() => {
    if (trail[0]?.element.isConnected !== false) return;
    const lost = trail.splice(0);
    setTimeout(() => {
      if (document.activeElement !== document.body) return;
      const places = lost.flatMap(({ element, beside }) => (element.isConnected ? [element] : beside));
      [...places, document.querySelector("main")].some((place) => place?.isConnected && landOn(place));
    }, GRACE_MS);
  }).observe(document.body, { childList: true, subtree: true });
}
