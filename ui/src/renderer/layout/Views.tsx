// The saved views of a table or of a page's filters. One is current for as long as what is shown is what it holds.

import "./layout.css";
import * as Menu from "@radix-ui/react-dropdown-menu";
import { BookmarkPlus, ChevronDown, CircleOff, Pencil, Save, Trash2 } from "lucide-react";
import { use, useEffect, useState } from "react";
import type { Arrangement, SavedView } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { DropMenu, Item } from "../../kit/menus";
import { NameDialog } from "../../kit/NameDialog";
import { useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { go, pageOf } from "../../shell/navigation";
import { usePage, usePageState } from "../page";
import { awaitedView, useLayoutEdit, ViewsContext } from "./layout";
import { alike } from "./states";

type Props = {
  component: string;
  name: string;
  /** A table's present arrangement, and the app's own. */
  arrangement?: Arrangement;
  usual?: Arrangement;
  /** Null asks for the app's own. */
  onArrange?: (arrangement: Arrangement | null) => void;
};
type Asking = { to: "save" } | { to: "rename" | "delete"; view: SavedView };

export function Views({ component, name, arrangement, usual, onArrange }: Props) {
  const { target, path } = usePage();
  const ofPage = use(ViewsContext);
  const views = ofPage?.views.filter((view) => view.component === component) ?? [];
  const { attempt, edit } = useLayoutEdit();
  const remove = useCommand("layout_remove");
  const [last, setLast] = usePageState<string | null>(`view of ${component}`, null);
  const [asking, setAsking] = useState<Asking | null>(null);

  const bare = path.split("?")[0] as string;
  const now = { address: path, arrangement };
  const matching = views.filter((view) => !view.missing && alike(view, now));
  const current = matching.find((view) => view.name === last) ?? matching[0];
  const isPlain = alike({ address: bare, arrangement: usual }, now);
  /** The view that the person started from, and has since departed from. */
  const edited = current || isPlain ? undefined : views.find((view) => view.name === last && !view.missing);

  const show = (view: SavedView | null) => {
    if (view?.missing) return toast("info", `“${view.name}” cannot be shown as it was saved. ${view.missing}`);
    setLast(view?.name ?? null);
    onArrange?.(view?.arrangement ?? null);
    go(pageOf(target, view?.address ?? bare));
  };
  const awaited = useStore(awaitedView);
  useEffect(() => {
    const isIt = (view: SavedView) => view.page === awaited?.page && view.name === awaited.name;
    const view = awaited?.app === target.app && awaited.component === component && views.find(isIt);
    if (!view) return;
    awaitedView.set(null);
    show(view);
  });
  const saving = (name: string, replace: boolean) =>
    ({ type: "save_view", name, arrangement: arrangement ?? null, replace }) as const;
  const update = async (view: SavedView) => {
    if (!(await edit({ component }, saving(view.name, true)))) return;
    setLast(view.name);
    toast("ok", `Updated “${view.name}”`);
  };

  // Where there is a table, it is the table's views that keep the filters.
  const canSave = !!ofPage && !current && !isPlain && (!!arrangement || !ofPage.hasTable);
  const close = () => setAsking(null);
  if (views.length === 0 && !canSave && !asking) return null;
  const save = canSave && (
    <Button
      look="quiet"
      icon={BookmarkPlus}
      data-command={`Save this view (${name})`}
      onClick={() => setAsking({ to: "save" })}
    >
      {edited ? "Save as new" : "Save view"}
    </Button>
  );
  return (
    <>
      {views.length === 0 ? (
        save
      ) : (
        <div className="line wrap views" role="group" aria-label={`Views of ${name}`}>
          <span className="view">
            <button type="button" aria-pressed={isPlain && !current} onClick={() => show(null)}>
              Default
            </button>
          </span>
          {views.map((view) => (
            <span key={view.name} className="view" data-edited={view === edited || undefined}>
              <button
                type="button"
                aria-pressed={view === current}
                aria-disabled={!!view.missing}
                title={view.missing ?? undefined}
                data-command={`View: ${view.name}`}
                onClick={() => show(view)}
              >
                {view.missing && <CircleOff />}
                <span className="clip">{view.name}</span>
                {view === edited && <span className="faint">edited</span>}
              </button>
              <DropMenu align="start" trigger={<IconButton label={`Options for ${view.name}`} icon={ChevronDown} />}>
                <Menu.Group>
                  {view !== current && (
                    <Item icon={Save} onSelect={() => update(view)}>
                      Update to what is shown
                    </Item>
                  )}
                  <Item icon={Pencil} onSelect={() => setAsking({ to: "rename", view })}>
                    Rename…
                  </Item>
                  <Item icon={Trash2} onSelect={() => setAsking({ to: "delete", view })}>
                    Delete…
                  </Item>
                </Menu.Group>
              </DropMenu>
            </span>
          ))}
          {edited && (
            <Button
              look="quiet"
              icon={Save}
              data-command={`Update the view ${edited.name}`}
              onClick={() => update(edited)}
            >
              Update
            </Button>
          )}
          {save}
        </div>
      )}
      {asking?.to === "save" && (
        <NameDialog
          title="Save this view"
          verb="Save"
          help={arrangement ? "It keeps the search, filters, sort, grouping and totals." : "It keeps the filters."}
          onSave={(name) => attempt({ component }, saving(name, false)).then(() => setLast(name.trim()))}
          onClose={close}
        />
      )}
      {asking?.to === "rename" && (
        <NameDialog
          title="Rename the view"
          verb="Rename"
          initial={asking.view.name}
          onSave={(to) => attempt({ component }, { type: "rename_view", name: asking.view.name, to })}
          onClose={close}
        />
      )}
      {asking?.to === "delete" && (
        <Confirm
          title={`Delete the view “${asking.view.name}”?`}
          verb="Delete"
          danger
          onConfirm={() =>
            remove.mutate({
              ...target,
              setting: { page: asking.view.page, component, column: null, view: asking.view.name },
            })
          }
          onClose={close}
        >
          No rows are deleted.
        </Confirm>
      )}
    </>
  );
}
