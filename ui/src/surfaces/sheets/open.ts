// The ways into the spreadsheet dialogs, whose code loads only when one is wanted.

import type { ChosenFile, InView } from "../../api/bindings";
import { asFailure, command } from "../../api/command";
import { store } from "../../kit/store";
import { toast } from "../../kit/toast";
import { started } from "../../shell/panels";

/** A table on a page: its id there, how many rows it shows, and whether a search or a filter leaves some out. */
export type Shown = { id: string; view: InView; rows: number; isNarrowed: boolean };

export type SheetWork =
  | { to: "start"; file: ChosenFile }
  | { to: "import"; app: string; table?: string; file: ChosenFile }
  | { to: "export"; app: string; table?: string; shown?: Shown };

export const sheetWork = store<SheetWork | null>(null);
sheetWork.subscribe(() => started.set(true));

function withFile(work: (file: ChosenFile) => SheetWork) {
  command("sheet_choose", {}).then(
    (file) => file && sheetWork.set(work(file)),
    (cause) => toast("fail", asFailure(cause).message),
  );
}

export const startFromSheet = () => withFile((file) => ({ to: "start", file }));

/** `table` is its name in the database of the live app. */
export const importRows = (app: string, table?: string) => withFile((file) => ({ to: "import", app, table, file }));
export const exportRows = (app: string, table?: string, shown?: Shown) =>
  sheetWork.set({ to: "export", app, table, shown });
