// What takes the focus, and when.

import { useEffect, useId } from "react";
import { type Store, useStore } from "./store";

/** WebKit lets the keyboard scroll only what can take the focus. */
export const SCROLLS = { tabIndex: 0 };

/** The id for a text box that takes the focus, with the caret at its end, each time that `wish` is set. */
export function useFocusOn(wish: Store<boolean>) {
  const box = useId();
  const wanted = useStore(wish);
  useEffect(() => {
    if (!wanted) return;
    const field = document.getElementById(box) as HTMLTextAreaElement;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    wish.set(false);
  }, [wanted, box, wish]);
  return box;
}
