// A table with its title, search box, menu and Add button.

import "./table.css";
import { Inbox, Plus, SearchX } from "lucide-react";
import { type ReactNode, use, useRef, useState } from "react";
import type { Column, Table } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { NameDialog } from "../../kit/NameDialog";
import { Empty } from "../../kit/states";
import { counted, humanise } from "../../kit/words";
import { ActionButton } from "../controls";
import { Fault, toastFailure } from "../faults";
import { useLayoutEdit, ViewsContext } from "../layout/layout";
import { Views } from "../layout/Views";
import { usePage } from "../page";
import { FEW_ROWS, SearchBox } from "../SearchBox";
import { useArrangement } from "./arrangement";
import { Chips } from "./Chips";
import { TableContext, useTable } from "./context";
import { FilterEditor } from "./FilterEditor";
import { Grid } from "./Grid";
import { SelectionBar } from "./SelectionBar";
import { TableMenu } from "./TableMenu";
import { usePaste } from "./useClipboard";
import { useEdits } from "./useEdits";
import { useSource } from "./useLines";
import { usePicked } from "./usePicked";

export function TableView({ table }: { table: Table }) {
  const { target } = usePage();
  const { arrangement, change, reset } = useArrangement(table);
  const { source, failure, retry, waiting } = useSource(table, arrangement);
  const picked = usePicked(source);
  const [filtering, setFiltering] = useState<{ column: Column; anchor: HTMLElement } | null>(null);
  const editFilter = (column: Column, anchor: HTMLElement) => setFiltering({ column, anchor });
  const [renaming, renameColumn] = useState<Column | null>(null);
  const { attempt } = useLayoutEdit();
  const hasViews = use(ViewsContext)?.views.some(({ component }) => component === table.id);

  const name = table.title ?? humanise(table.id);
  const isEmpty = table.first.total === 0;
  const { search, filters } = source.arrangement;
  const count = counted(table.first.total, "row");
  const add = table.create && (
    <ActionButton action={table.create} icon={Plus} data-command={`${table.create.label} (${name})`} />
  );
  const views = (
    <Views
      component={table.id}
      name={name}
      arrangement={arrangement}
      usual={table.arrangement}
      onArrange={(saved) => (saved ? change(saved) : reset())}
    />
  );
  return (
    <TableContext value={{ table, name, arrangement, change, editFilter, renameColumn }}>
      <section className="stack table" aria-label={name}>
        <header className="line">
          {table.title && <h2 className="clip">{table.title}</h2>}
          {picked.count > 0 ? (
            <SelectionBar picked={picked} total={source.first.total} />
          ) : (
            <>
              <span className="grow faint digits table-count" role="status">
                {!isEmpty && (search || filters.length > 0 ? `${figure(source.first.total)} of ${count}` : count)}
              </span>
              {!hasViews && views}
              {(table.first.total > FEW_ROWS || arrangement.search) && (
                <SearchBox
                  name={name}
                  search={arrangement.search}
                  waiting={waiting}
                  onSearch={(search) => change({ search })}
                />
              )}
              {!isEmpty && add}
              <TableMenu source={source} onReset={reset} />
            </>
          )}
        </header>
        {hasViews && views}
        {!isEmpty && <Chips source={source} />}
        {failure && (
          <Fault app={target.app} failure={failure} retry={retry}>
            <Button onClick={reset}>Reset this table</Button>
          </Fault>
        )}
        {isEmpty ? (
          <NoRows>{add}</NoRows>
        ) : (
          <Grid source={source} picked={picked} waiting={waiting}>
            <Empty
              icon={SearchX}
              title={filters.length > 0 ? "Nothing passes these filters." : `Nothing matches “${search}”.`}
            >
              <Button onClick={() => change({ search: "", filters: [] })}>
                Clear the {filters.length > 0 ? "filters" : "search"}
              </Button>
            </Empty>
          </Grid>
        )}
        {filtering && (
          <FilterEditor key={filtering.column.name} {...filtering} source={source} onClose={() => setFiltering(null)} />
        )}
        {renaming && (
          <NameDialog
            title="Rename the column"
            verb="Rename"
            initial={renaming.label}
            help="Only its heading here changes. Leave it blank for the app’s own."
            onSave={(name) => attempt({ component: table.id, column: renaming.name }, { type: "rename", name })}
            onClose={() => renameColumn(null)}
          />
        )}
      </section>
    </TableContext>
  );
}

/** It takes a paste when it has the focus, or when nothing has and it is the only table that could. */
function NoRows({ children }: { children: ReactNode }) {
  const { target } = usePage();
  const { table } = useTable();
  const { paste } = useEdits();
  const ref = useRef<HTMLDivElement>(null);
  const isOnlyOne = () =>
    document.activeElement?.matches("body, main, [data-landing]") &&
    document.querySelectorAll(".takes-paste").length === 1;
  usePaste(
    () => !!table.create && !!(ref.current?.contains(document.activeElement) || isOnlyOne()),
    (text) => paste(text, null).catch((failure) => toastFailure(target.app, failure)),
  );
  return (
    <div ref={ref} className={table.create ? "card takes-paste" : "card"} tabIndex={-1}>
      <Empty icon={Inbox} title={table.empty}>
        {children}
        {table.create && <p className="faint">Or click here, and paste rows from a spreadsheet.</p>}
      </Empty>
    </div>
  );
}
