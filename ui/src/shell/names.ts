// What an app is called, also while it is a build that has not gone live.

import type { AppId } from "../api/bindings";
import { useAnswer } from "../api/hooks";

export function useAppName(id: AppId | undefined) {
  const app = useAnswer("apps", {}).data?.find((app) => app.id === id);
  const build = useAnswer("builds", {}).data?.find(({ app }) => app === id);
  return { name: app?.name ?? build?.title ?? id ?? "", icon: app?.icon ?? build?.icon ?? null };
}
