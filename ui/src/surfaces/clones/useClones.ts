// The clones, read again from the disk whenever the person comes to look.

import { useEffect } from "react";
import { cache, useAnswer, useCommand } from "../../api/hooks";

export function useClones() {
  const { mutate: scan } = useCommand("clones_scan");
  useEffect(() => {
    const look = () => {
      scan({});
      void cache.invalidateQueries({ queryKey: ["clone_count"] });
    };
    look();
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [scan]);
  return useAnswer("clones", {});
}
