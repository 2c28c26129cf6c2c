// The chips that say how a table is filtered and grouped.

import { ListFilter, Rows3, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Column } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { humanise } from "../../kit/words";
import { useTable } from "./context";
import type { Source } from "./lines";

export function Chips({ source }: { source: Source }) {
  const { table, arrangement, change, editFilter } = useTable();
  const { filters, group } = source.arrangement;
  if (filters.length === 0 && !group) return null;
  const columnOf = (name: string) => [...table.columns, ...table.hidden].find((column) => column.name === name);
  const labelOf = (name: string) => columnOf(name)?.label ?? humanise(name);
  return (
    <div className="line wrap table-chips">
      {filters.map(({ column: name }, index) => (
        <Chip
          key={name}
          removal={`Remove the filter on ${labelOf(name)}`}
          onRemove={() => change({ filters: arrangement.filters.filter(({ column }) => column !== name) })}
        >
          <button type="button" onClick={(event) => editFilter(columnOf(name) as Column, event.currentTarget)}>
            <ListFilter />
            <span className="clip">
              <strong>{labelOf(name)}</strong> {source.first.filters[index]?.text}
            </span>
          </button>
        </Chip>
      ))}
      {group && (
        <>
          <Chip removal="Stop grouping" onRemove={() => change({ group: null })}>
            <span>
              <Rows3 />
              <span className="clip">
                Grouped by <strong>{labelOf(group.column)}</strong> {group.by && `(${group.by})`}
              </span>
            </span>
          </Chip>
          <Button look="quiet" onClick={() => change({ group: { ...group, collapsed: !group.collapsed, except: [] } })}>
            {group.collapsed ? "Expand all" : "Collapse all"}
          </Button>
        </>
      )}
    </div>
  );
}

function Chip({ removal, onRemove, children }: { removal: string; onRemove: () => void; children: ReactNode }) {
  return (
    <span className="table-chip">
      {children}
      <button type="button" aria-label={removal} title={removal} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}
