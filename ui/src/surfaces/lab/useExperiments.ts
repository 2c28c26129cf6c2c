// The experiments within the project selector's scope.

import { useEffect } from "react";
import { catchUp } from "../../api/changes";
import { useAnswer } from "../../api/hooks";
import { useScope } from "../../shell/scope";

/** The selected project's and the general ones. */
export const useExperiments = () => useAnswer("experiments", { project: useScope() ?? null });

/** They are files, which another editor may have changed meanwhile. */
export function useFreshFiles() {
  useEffect(() => {
    const again = () => void catchUp({ kind: "experiments" });
    again();
    window.addEventListener("focus", again);
    return () => window.removeEventListener("focus", again);
  }, []);
}
