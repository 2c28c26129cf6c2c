// Changes to many rows at once. The host makes each all or nothing, and one step to undo.

import type { Edited, PasteOnto, RowSubmission } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { command } from "../../api/command";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { usePage } from "../page";
import { offerTo, placed } from "../undo";
import { useTable } from "./context";

export function useEdits() {
  const { target, path } = usePage();
  const { table } = useTable();
  const rows = (count: number) => counted(count, "row");
  const announce = async (news: string, { undoable }: Edited) => {
    toast("ok", placed(news, target), undoable ? offerTo("undo", target) : undefined);
    await catchUp({ kind: "app_data", app: target.app });
  };
  return {
    async submitMany(done: string, submissions: RowSubmission[]) {
      const edited = await command("submit_many", { ...target, rows: submissions });
      await announce(`${done} ${rows(edited.changed)}`, edited);
    },
    /** No text clears the cells. With no cells, the rows are added. */
    async paste(text: string, onto: PasteOnto | null) {
      const columns = table.columns.map(({ name, label }) => ({ name, label }));
      const paste = { text, columns, onto, create: table.create };
      const edited = await command("paste", { ...target, path, table: table.id, paste });
      const { changed, added, skipped } = edited;
      const news = [
        changed > 0 && `${text ? "Pasted into" : "Cleared cells in"} ${rows(changed)}.`,
        added > 0 && `Added ${rows(added)}.`,
        skipped.length > 0 &&
          `${skipped.join(", ")} cannot be changed this way, and ${skipped[1] ? "were" : "was"} left out.`,
      ];
      await announce(news.filter(Boolean).join(" ") || "There was nothing to paste.", edited);
    },
  };
}
