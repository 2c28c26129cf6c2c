// What can be done with a column. Each section is a component, and `SECTIONS` lists them.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { ArrowDown, ArrowUp, ListFilter, Rows3, Sigma } from "lucide-react";
import type { ComponentType } from "react";
import type { Column, ColumnAggregate, GroupSpan } from "../../api/bindings";
import { Item, Submenu } from "../../kit/menus";
import { humanise } from "../../kit/words";
import { ColumnLayout } from "../layout/columns";
import { useTable } from "./context";
import { isChronological, isDate, isNumber } from "./widths";

/** `onClosed` runs its work once the menu has gone, with the column's heading to set a popover beside. */
export type SectionProps = { column: Column; onClosed: (work: (heading: HTMLElement) => void) => void };

const SECTIONS: ComponentType<SectionProps>[] = [Sorting, Narrowing, ColumnLayout];

export function ColumnMenu(props: SectionProps) {
  return SECTIONS.map((Section, index) => (
    <Menu.Group key={index}>
      <Section {...props} />
    </Menu.Group>
  ));
}

function Sorting({ column: { name } }: SectionProps) {
  const { arrangement, change } = useTable();
  return [false, true].map((descending) => {
    const chosen = arrangement.sort?.column === name && arrangement.sort.descending === descending;
    return (
      <Item
        key={`${descending}`}
        icon={descending ? ArrowDown : ArrowUp}
        chosen={chosen}
        onSelect={() => change({ sort: chosen ? null : { column: name, descending } })}
      >
        Sort {descending ? "descending" : "ascending"}
      </Item>
    );
  });
}

function Narrowing({ column, onClosed }: SectionProps) {
  const { arrangement, change, editFilter } = useTable();
  const { name } = column;
  const group = arrangement.group?.column === name ? arrangement.group : null;
  const grouping = (by: GroupSpan | null) => {
    const chosen = !!group && (!by || (group.by ?? "day") === by);
    return {
      chosen,
      onSelect: () => change({ group: chosen ? null : { column: name, by, collapsed: false, except: [] } }),
    };
  };
  const { [name]: total, ...others } = arrangement.totals;
  return (
    <>
      <Item icon={ListFilter} onSelect={() => onClosed((heading) => editFilter(column, heading))}>
        Filter…
      </Item>
      {isDate(column) ? (
        <Submenu icon={Rows3} label="Group by">
          {(["day", "month", "year"] as const).map((by) => (
            <Item key={by} {...grouping(by)}>
              {humanise(by)}
            </Item>
          ))}
        </Submenu>
      ) : (
        <Item icon={Rows3} {...grouping(null)}>
          Group by this
        </Item>
      )}
      <Submenu icon={Sigma} label="Total">
        {aggregatesOf(column).map((aggregate) => (
          <Item
            key={aggregate}
            chosen={aggregate === total}
            onSelect={() => change({ totals: { ...others, [name]: aggregate } })}
          >
            {totalWord(column, aggregate)}
          </Item>
        ))}
        <Item chosen={!total} onSelect={() => change({ totals: others })}>
          None
        </Item>
      </Submenu>
    </>
  );
}

function aggregatesOf(column: Column): ColumnAggregate[] {
  if (isNumber(column) || column.kind === "rating") return ["sum", "average", "min", "max", "count"];
  return isChronological(column) ? ["min", "max", "count"] : ["count"];
}

export function totalWord(column: Column, aggregate: ColumnAggregate): string {
  if (isChronological(column) && aggregate !== "count") return aggregate === "min" ? "Earliest" : "Latest";
  return humanise(aggregate);
}
