// What surrounds every collection: its title, count, search and Add, its empty states, and "Show more".

import "./collections.css";
import { Inbox, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { Empty } from "../../kit/states";
import { counted, humanise } from "../../kit/words";
import { ActionButton } from "../controls";
import { Fault } from "../faults";
import { usePage } from "../page";
import { FEW_ROWS, SearchBox } from "../SearchBox";
import type { Collected, RowCollection } from "./useCollection";

export const nameOf = (node: RowCollection) => node.title ?? humanise(node.id);

/** Of the headings within it, which follow the page's own where it has no title. */
export const levelUnder = (node: RowCollection) => (node.title ? 3 : 2);

type Props = {
  of: Collected;
  className?: string;
  /** In place of the count. */
  summary?: ReactNode;
  controls?: ReactNode;
  /** It has its own way to add a row. */
  adds?: boolean;
  children: ReactNode;
};

export function Frame({ of, className = "", summary, controls, adds, children }: Props) {
  const { target } = usePage();
  const { first, node, wanted, want, failure } = of;
  const name = nameOf(node);
  const searchable = first.total > FEW_ROWS || wanted.search !== "";
  const search = (search: string) => want({ search, limits: {} });
  const add = !adds && node.create;
  return (
    <section className={`stack collection ${className}`} aria-label={name}>
      {(node.title || searchable || add || summary) && (
        <header className="line wrap">
          {node.title && <h2 className="clip">{node.title}</h2>}
          <span className="grow line faint digits collection-count" role="status">
            {summary ??
              (of.searched
                ? `${figure(node.total)} of ${figure(first.total)}`
                : first.total > 0 && counted(first.total, "item"))}
          </span>
          {controls}
          {searchable && <SearchBox name={name} search={wanted.search} waiting={of.waiting} onSearch={search} />}
          {add && <ActionButton action={add} icon={Plus} data-command={`${add.label} (${name})`} />}
        </header>
      )}
      {failure && <Fault app={target.app} failure={failure} retry={of.retry} />}
      {children}
    </section>
  );
}

export function Nothing({ of: { node, searched, want } }: { of: Collected }) {
  return searched ? (
    <Empty icon={SearchX} title={`Nothing matches “${searched}”.`}>
      <Button onClick={() => want({ search: "" })}>Clear the search</Button>
    </Empty>
  ) : (
    <Empty icon={Inbox} title={node.empty} />
  );
}

const AT_A_TIME = 100;

export function More({
  of,
  group = "",
  shown,
  total,
}: {
  of: Collected;
  group?: string;
  shown: number;
  total: number;
}) {
  if (shown >= total) return null;
  const left = figure(total - shown);
  const more = () => of.want({ limits: { ...of.wanted.limits, [group]: shown + AT_A_TIME } });
  return (
    <div className="line collection-more">
      <span className="faint digits">{left} more</span>
      {shown < of.node.most ? (
        <Button look="quiet" busy={of.waiting} onClick={more}>
          Show more
        </Button>
      ) : (
        <span className="faint">Search to find them.</span>
      )}
    </div>
  );
}
