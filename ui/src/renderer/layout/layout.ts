// Changing the layout of the open page, and the state that its controls share.

import { createContext } from "react";
import type { Failure, LayoutEdit, SavedView } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { command } from "../../api/command";
import { store } from "../../kit/store";
import { toast } from "../../kit/toast";
import { usePage } from "../page";

/** The app whose pages are being arranged, and the component whose columns are listed at first. */
export const arranging = store<{ app: string; component?: string } | null>(null);

/** A view that is to be shown as soon as its page is. */
export const awaitedView = store<{ app: string; page: string; component: string; name: string } | null>(null);

/** Missing where a page is drawn without its controls. */
export const ViewsContext = createContext<{ views: SavedView[]; hasTable: boolean } | null>(null);

export type Subject = { component: string; column?: string };

export function useLayoutEdit() {
  const { target, path } = usePage();
  /** Settles once the page shows the change. */
  const attempt = async ({ component, column }: Subject, edit: LayoutEdit) => {
    await command("layout_edit", { ...target, path, component, column: column ?? null, edit });
    await catchUp({ kind: "app_data", app: target.app });
  };
  /** Tells the person of a failure, and gives whether it worked. */
  const edit = (subject: Subject, change: LayoutEdit) =>
    attempt(subject, change).then(
      () => true,
      (failure: Failure) => {
        toast("fail", failure.message);
        return false;
      },
    );
  return { attempt, edit };
}

/** With the one at `from` taken out and put in at `to`. */
export const movedTo = <T>(all: T[], from: number, to: number) =>
  all.toSpliced(from, 1).toSpliced(to, 0, all[from] as T);
