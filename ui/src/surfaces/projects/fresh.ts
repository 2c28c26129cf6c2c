// Nothing watches the disk, so git is asked when a screen opens and when the person comes back to the window.

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Args, Name } from "../../api/command";
import { ask } from "../../api/hooks";

/** An answer that no change event covers. It is never kept from an earlier visit. */
export function useFromDisk<N extends Name>(name: N, args: Args<N>) {
  const query = useQuery({ ...ask(name, args), staleTime: 0, gcTime: 0 });
  const { refetch } = query;
  useEffect(() => {
    const again = () => void refetch({ cancelRefetch: false });
    window.addEventListener("focus", again);
    return () => window.removeEventListener("focus", again);
  }, [refetch]);
  return query;
}

/** The rows themselves arrive as changes to `projects`. */
export const useFreshProjects = () => useFromDisk("projects_refresh", {});
