// Notices a build going live, wherever the person is. If they were watching it, the app opens.

import { useEffect, useRef } from "react";
import type { AppId, BuildId } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { saved } from "../../kit/store";
import { toast } from "../../kit/toast";
import { closeTab, tabs } from "../../shell/navigation";
import { type Place, withTab } from "../../shell/place";

/** Criteria that a live app is not shown to meet, until the person has read them. */
export const unproven = saved<{ app: AppId; criteria: string[] }[]>("unproven", []);

export function useArrivals() {
  const builds = useAnswer("builds", {}).data;
  const known = useRef<BuildId[]>([]);
  useEffect(() => {
    const now = builds?.map(({ id }) => id) ?? [];
    for (const id of known.current.filter((id) => !now.includes(id))) void arrive(id);
    known.current = now;
  }, [builds]);
}

async function arrive(id: BuildId) {
  // A build that has left the list is live, or else was discarded and cannot be found.
  const build = await command("build", { build: id }).catch(() => null);
  if (build?.status !== "live" || !build.app) return closeTab({ at: "build", build: id });
  const criteria = build.criteria.filter(({ state }) => state !== "met").map(({ text }) => text);
  // The review of a plan has shown them already.
  if (criteria.length > 0 && !build.plan) unproven.set([...unproven.get(), { app: build.app, criteria }]);
  const app: Place = { at: "app", app: build.app, path: "/" };
  closeTab({ at: "build", build: id }, app);
  tabs.set(withTab(tabs.get(), app));
  toast("ok", `${build.spec?.name ?? build.app} is live`);
}
