// A reminder, as an app defines it.
import type * as Sdk from "../whittle";
import { definitions, synchronous } from "./define";
import { Query } from "./sql";

export const reminder: typeof Sdk.reminder = (title, select, word) => {
  if (typeof word !== "function")
    throw new TypeError("Write reminder(description, () => sql`…`, (row) => ({ title: … })).");
  const body = () => {
    const found: unknown = synchronous(typeof select === "function" ? select() : select);
    const query = found instanceof Query ? found : undefined;
    const all = query ? query.all() : found;
    if (!Array.isArray(all)) throw new TypeError("A reminder's first function must return a query.");
    const rows = [];
    for (const row of all) {
      const said = synchronous(word(row));
      const worded: Sdk.Reminding = typeof said === "object" && said ? said : { title: said };
      if ("at" in worded && worded.at === undefined) throw new TypeError("`at` is undefined. Select its column.");
      // A row whose time is blank has not been given one.
      if (worded.at !== null && worded.at !== "") rows.push({ ...worded, id: row?.id });
    }
    return { query, rows };
  };
  const handle = { description: title };
  definitions.set(handle, { title, reminds: true, inputs: [], body });
  return handle;
};
