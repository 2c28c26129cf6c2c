// Where a popover or a menu goes in the document.

/** Outside a modal dialog it would be inert, and outside `main` a screen reader's landmarks would pass over it. */
export const layerOf = (anchor: HTMLElement | null) => anchor?.closest("dialog, main");
