// What can be done with a table as a whole.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { useMutation } from "@tanstack/react-query";
import { ClipboardPaste, Download, Ellipsis, RotateCcw, Upload } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../kit/Button";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { DropMenu, Item } from "../../kit/menus";
import { exportRows, importRows } from "../../surfaces/sheets/open";
import { ChooseColumns } from "../layout/columns";
import { usePage } from "../page";
import { useWidths } from "./arrangement";
import { useTable } from "./context";
import type { Source } from "./lines";
import { useEdits } from "./useEdits";

export function TableMenu({ source, onReset }: { source: Source; onReset: () => void }) {
  const { table, name } = useTable();
  const [, setWidths] = useWidths(table);
  const { app, stage } = usePage().target;
  // Files go in and out of the live app only.
  const stored = table.stored ?? undefined;
  const isLive = stage === "live";
  const { path, arrangement, first } = source;
  const isNarrowed = !!arrangement.search || arrangement.filters.length > 0;
  const shown =
    first.total > 0 ? { id: table.id, view: { path, arrangement }, rows: first.total, isNarrowed } : undefined;
  const [pasting, setPasting] = useState(false);
  const reset = () => {
    onReset();
    setWidths({});
  };
  return (
    <>
      <DropMenu trigger={<IconButton label={`More for ${name}`} icon={Ellipsis} />}>
        <Menu.Group>
          {table.create && (
            <Item icon={ClipboardPaste} onSelect={() => setPasting(true)}>
              Paste new rows…
            </Item>
          )}
          {isLive && stored && (
            <Item icon={Upload} onSelect={() => importRows(app, stored)}>
              Import…
            </Item>
          )}
          {isLive && (
            <Item icon={Download} onSelect={() => exportRows(app, stored, shown)}>
              Export…
            </Item>
          )}
        </Menu.Group>
        <Menu.Group>
          <ChooseColumns />
          <Item icon={RotateCcw} onSelect={reset}>
            Reset this table
          </Item>
        </Menu.Group>
      </DropMenu>
      {pasting && <PasteRows onClose={() => setPasting(false)} />}
    </>
  );
}

function PasteRows({ onClose }: { onClose: () => void }) {
  const { table } = useTable();
  const { paste } = useEdits();
  const [text, setText] = useState("");
  const add = useMutation({ mutationFn: () => paste(text, null), onSuccess: onClose });
  const order = table.columns.map(({ label }) => label).join(", ");
  return (
    <Dialog title="Paste new rows" onClose={onClose}>
      <div className="stack">
        <Field
          label="Rows from a spreadsheet"
          help={`With their headings, or in this order: ${order}.`}
          failure={add.error?.message}
        >
          {(control) => (
            <textarea
              {...control}
              className="input"
              rows={8}
              wrap="off"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          )}
        </Field>
        <DialogFoot onCancel={onClose} disabled={!text.trim()} busy={add.isPending} onClick={() => add.mutate()}>
          Add rows
        </DialogFoot>
      </div>
    </Dialog>
  );
}
