// Which optional parts of the frame are showing.

import { saved, store } from "../kit/store";

export const paletteOpen = store(false);
export const engineerShown = saved("engineer", false);
export const sidebarShown = saved("sidebar", true);
/** The start is over, or the person has asked for something that waits for that. */
export const started = store(false);
