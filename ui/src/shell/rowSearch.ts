// Searches the apps' rows one app after another, for as long as the words stay the same.

import { useEffect, useState } from "react";
import type { App, RowFound, RowsFound } from "../api/bindings";
import { asFailure, command } from "../api/command";
import { useAnswer } from "../api/hooks";
import { toast } from "../kit/toast";
import { searchTable } from "../renderer/table/arrangement";
import { openApp, tabs } from "./navigation";

const PAUSE_MS = 90;
const LONGEST_MS = 3000;
const MOST_APPS_FOUND = 12;

export type Found = RowsFound & { app: App };
export type RowSearch = {
  found: Found[];
  /** The names of the apps that were searched only in part, or could not be. */
  partly: string[];
  /** How many apps were never reached. */
  unsearched: number;
  searching: boolean;
};

const NOTHING: RowSearch = { found: [], partly: [], unsearched: 0, searching: false };

export function useRowSearch(search: string): RowSearch {
  const apps = useAnswer("apps", {}).data;
  const [last, setLast] = useState({ ...NOTHING, search });
  const wanted = search.length > 1 && !!apps?.length;
  useEffect(() => {
    if (!wanted || !apps) return;
    let stale = false;
    const timer = setTimeout(async () => {
      const inTab = (app: App) => Number(tabs.get().some((tab) => "app" in tab && tab.app === app.id));
      const waiting = apps.toSorted((a, b) => inTab(b) - inTab(a));
      const end = performance.now() + LONGEST_MS;
      let now = { ...NOTHING, search, searching: true };
      const large: App[] = [];
      for (let app = waiting.shift(); app; app = waiting.shift()) {
        const rows = await command("row_search", { app: app.id, search, patient: false }).catch(() => null);
        if (stale) return;
        if (rows?.hits.length) now = { ...now, found: [...now.found, { ...rows, app }] };
        if (!rows || rows.stoppedEarly) now = { ...now, partly: [...now.partly, app.name] };
        if (rows?.stoppedEarly && !rows.more) large.push(app);
        setLast(now);
        if (now.found.length === MOST_APPS_FOUND || performance.now() > end) break;
      }
      // Only now do the large ones get longer, so that they keep no other waiting.
      for (const app of large) {
        if (now.found.length === MOST_APPS_FOUND || performance.now() > end) break;
        const rows = await command("row_search", { app: app.id, search, patient: true }).catch(() => null);
        if (stale) return;
        if (!rows) continue;
        const found = now.found.map((known) => (known.app === app && rows.hits.length ? { ...rows, app } : known));
        if (rows.hits.length && !found.some((known) => known.app === app)) found.push({ ...rows, app });
        now = { ...now, found, partly: now.partly.filter((name) => rows.stoppedEarly || name !== app.name) };
        setLast(now);
      }
      setLast({ ...now, searching: false, unsearched: waiting.length });
    }, PAUSE_MS);
    return () => {
      stale = true;
      clearTimeout(timer);
    };
  }, [apps, search, wanted]);
  return wanted && last.search === search ? last : { ...NOTHING, searching: wanted };
}

export async function openRow(app: string, { table, label, key, title }: RowFound, search: string) {
  try {
    const where = await command("row_whereabouts", { app, table, key, searches: [search, title] });
    if (where?.search) searchTable({ app, stage: "live" }, where.path, ...where.search);
    openApp(app, where?.path);
    if (!where) toast("info", `No page shows “${title}”. It is in the table ${label}, which Manage can export.`);
  } catch (cause) {
    toast("fail", asFailure(cause).message);
  }
}
