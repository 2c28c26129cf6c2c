// A list beside the record that is selected in it.
// biome-ignore-all lint/a11y/useFocusableInteractive: the list holds the focus for all its options
// biome-ignore-all lint/a11y/useKeyWithClickEvents: and it takes their keys

import { type KeyboardEvent, useId } from "react";
import type { ListNode } from "../../api/bindings";
import { usePageState } from "../page";
import { Cover, Details, Name, Record } from "./Entry";
import { Frame, More, Nothing, nameOf } from "./Frame";
import { useCollection } from "./useCollection";

export function ListView({ node: first }: { node: ListNode }) {
  const of = useCollection(first);
  const { node } = of;
  const { entries } = node;
  const id = useId();
  const [chosen, choose] = usePageState(`chosen ${node.id}`, { key: "", at: 0 });
  const found = entries.findIndex(({ key }) => key === chosen.key);
  // Where the chosen row has gone, its neighbour takes over.
  const at = found >= 0 ? found : of.searched ? 0 : Math.min(chosen.at, entries.length - 1);
  const selected = entries[at];

  const select = (at: number) => {
    const entry = entries[Math.max(0, Math.min(at, entries.length - 1))];
    if (entry) choose({ key: entry.key, at: entries.indexOf(entry) });
    if (entry) document.getElementById(`${id}${entries.indexOf(entry)}`)?.scrollIntoView({ block: "nearest" });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 10, PageUp: at - 10, Home: 0, End: Infinity }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    select(to);
  };

  return (
    <Frame of={of} className="list-detail">
      {selected ? (
        <div className="card list-panes">
          <div className="list-pane">
            <div
              role="listbox"
              aria-label={nameOf(node)}
              aria-activedescendant={`${id}${at}`}
              tabIndex={0}
              onKeyDown={onKeyDown}
            >
              {entries.map(({ key, row }, index) => (
                <div
                  key={key}
                  id={`${id}${index}`}
                  role="option"
                  aria-selected={index === at}
                  aria-posinset={index + 1}
                  aria-setsize={node.total}
                  data-tone={row.tone ?? undefined}
                  onClick={() => select(index)}
                >
                  <Cover node={node} row={row} size="small" />
                  <span className="grow">
                    <Name node={node} row={row} />
                    <Details node={node} row={row} most={2} />
                  </span>
                </div>
              ))}
            </div>
            <More of={of} shown={entries.length} total={node.total} />
          </div>
          <Record key={selected.key} node={node} row={selected.row} />
        </div>
      ) : (
        <div className="card">
          <Nothing of={of} />
        </div>
      )}
    </Frame>
  );
}
