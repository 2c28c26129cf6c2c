// Which optional parts of the frame are showing.

import { saved, store } from "../kit/store";
import { savedInMain } from "./alone";

export const paletteOpen = store(false);
/** The palette was called up from outside the window, so its forms come first. */
export const quickEntry = store(false);
paletteOpen.subscribe(() => paletteOpen.get() || quickEntry.set(false));
export const engineerShown = savedInMain("engineer", false);
export const askShown = savedInMain("ask", false);
/** Until it is dragged, the width of the panel on the right follows the window's. */
export const besideWidth = saved<number | null>("beside width", null);
export const sidebarShown = saved("sidebar", true);
/** The start is over, or the person has asked for something that waits for that. */
export const started = store(false);
