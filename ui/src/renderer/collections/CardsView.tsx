// Rows as cards, which make a gallery when they have pictures.

import type { ListNode } from "../../api/bindings";
import { ActionButton } from "../controls";
import { identify } from "../page";
import { Cover, Details, EntryMenu, Opener, useOpening } from "./Entry";
import { Frame, More, Nothing } from "./Frame";
import { useCollection } from "./useCollection";

const MOST_BUTTONS = 2;

export function CardsView({ node: first }: { node: ListNode }) {
  const of = useCollection(first);
  const { node } = of;
  const { open, opened } = useOpening(node, node.entries);
  return (
    <Frame of={of} className={node.image ? "with-pictures" : ""}>
      {node.entries.length === 0 ? (
        <div className="card">
          <Nothing of={of} />
        </div>
      ) : (
        <ul className="card-grid">
          {node.entries.map(({ key, row }) => (
            <li key={key} className="entry entry-card" data-tone={row.tone ?? undefined}>
              <Cover node={node} row={row} />
              <div className="entry-body">
                <Opener node={node} row={row} onClick={() => open({ key, row })} />
                <EntryMenu node={node} row={row} except={MOST_BUTTONS} />
                <Details node={node} row={row} />
                {row.actions.length > 0 && (
                  <div className="line wrap entry-buttons">
                    {row.actions.slice(0, MOST_BUTTONS).map((action) => (
                      <ActionButton key={identify(action)} action={action} data-command={undefined} />
                    ))}
                  </div>
                )}
              </div>
            </li>
          ))}
        </ul>
      )}
      <More of={of} shown={node.entries.length} total={node.total} />
      {opened}
    </Frame>
  );
}
