// A table's own ways to rename, move and hide its columns.

import { ArrowLeft, ArrowRight, Columns3, EyeOff, Pencil, TextCursorInput } from "lucide-react";
import { Item } from "../../kit/menus";
import { toast } from "../../kit/toast";
import { editFields } from "../../surfaces/data/fields/open";
import { usePage } from "../page";
import type { SectionProps } from "../table/ColumnMenu";
import { useTable } from "../table/context";
import { arranging, movedTo, useLayoutEdit } from "./layout";

export function useMoveColumn() {
  const { table } = useTable();
  const { edit } = useLayoutEdit();
  const names = table.columns.map(({ name }) => name);
  return (from: number, to: number) =>
    edit({ component: table.id, column: names[from] }, { type: "move", order: movedTo(names, from, to) });
}

export function ColumnLayout({ column, onClosed }: SectionProps) {
  const { table, renameColumn } = useTable();
  const { app, stage } = usePage().target;
  const { edit } = useLayoutEdit();
  const move = useMoveColumn();
  const at = table.columns.findIndex(({ name }) => name === column.name);
  const show = (shown: boolean) => edit({ component: table.id, column: column.name }, { type: "show", shown });
  const hide = async () => {
    if (await show(false)) toast("ok", `${column.label} is hidden`, { label: "Show again", run: () => show(true) });
  };
  return (
    <>
      <Item icon={Pencil} onSelect={() => onClosed(() => renameColumn(column))}>
        Rename…
      </Item>
      {at > 0 && (
        <Item icon={ArrowLeft} onSelect={() => move(at, at - 1)}>
          Move left
        </Item>
      )}
      {at < table.columns.length - 1 && (
        <Item icon={ArrowRight} onSelect={() => move(at, at + 1)}>
          Move right
        </Item>
      )}
      {table.columns.length > 1 && (
        <Item icon={EyeOff} onSelect={hide}>
          Hide
        </Item>
      )}
      {stage === "live" && table.stored && (
        <Item icon={TextCursorInput} onSelect={() => editFields(app, table.stored ?? undefined, column.name)}>
          Edit field…
        </Item>
      )}
    </>
  );
}

export function ChooseColumns() {
  const { table } = useTable();
  const { app } = usePage().target;
  return (
    <Item icon={Columns3} onSelect={() => arranging.set({ app, component: table.id })}>
      Choose columns…
    </Item>
  );
}
