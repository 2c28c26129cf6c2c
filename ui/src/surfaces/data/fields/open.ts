// The way to an app's Fields screen, whose code loads only when it is wanted.

import { store } from "../../../kit/store";
import { go } from "../../../shell/navigation";

/** Set until the screen has put the focus there. */
export const sought = store<{ table: string; field?: string } | null>(null);

/** `table` and `field` are names in the app's database. */
export function editFields(app: string, table?: string, field?: string) {
  sought.set(table ? { table, field } : null);
  go({ at: "fields", app });
}
