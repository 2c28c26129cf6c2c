// The project that the selector names.

import { useStore } from "../kit/store";
import { savedInMain } from "./alone";

export const scope = savedInMain<number | null>("project", null);

/** Undefined while it is on all projects. */
export const useScope = () => useStore(scope) ?? undefined;
