// An app's tables, and the one that the person most likely means.

import { useState } from "react";
import type { Node, StoredTable } from "../../api/bindings";
import { ask, cache, useAnswer } from "../../api/hooks";
import { hasWords } from "../../kit/search";
import { here } from "../../shell/navigation";

export function useTables(app: string, asked: string | undefined, fileName = "", fits = (_: StoredTable) => true) {
  const { data, error } = useAnswer("stored_tables", { app });
  const [chosen, choose] = useState(asked);
  const [onPage] = useState(() => tablesOnPage(app));
  const tables = data?.filter(fits);
  const table =
    tables?.find(({ name }) => name === chosen) ??
    tables?.find(({ label }) => hasWords(fileName, label)) ??
    tables?.find(({ name }) => onPage.includes(name)) ??
    tables?.toSorted((a, b) => b.rows - a.rows)[0];
  const choices = tables?.map(({ name, label }) => ({ value: name, label }));
  return { table, choices, choose, error };
}

function tablesOnPage(app: string) {
  const place = here.get();
  const page = cache.getQueryData(
    ask("page", { app, stage: "live", path: place.at === "app" ? place.path : "/" }).queryKey,
  );
  const within = (node: Node): (string | null)[] =>
    node.type === "table" ? [node.stored] : "children" in node ? node.children.flatMap(within) : [];
  return page ? page.children.flatMap(within) : [];
}
