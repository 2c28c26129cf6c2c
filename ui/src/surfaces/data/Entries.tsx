// A list that grows by the day: its newest few, and the rest on request.

import "./data.css";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { figure } from "../../kit/locale";
import { Empty } from "../../kit/states";

const AT_FIRST = 5;
/** So few that a button would hide little. */
const SHOWN_WHOLE = 7;

type Props = { icon: LucideIcon; empty: string; children: ReactNode[] };

export function Entries({ icon, empty, children }: Props) {
  const [all, setAll] = useState(false);
  const hidden = all || children.length <= SHOWN_WHOLE ? 0 : children.length - AT_FIRST;
  return (
    <div className="card">
      {children.length === 0 ? (
        <Empty icon={icon} title={empty} />
      ) : (
        <ul className="rows entries">{hidden > 0 ? children.slice(0, AT_FIRST) : children}</ul>
      )}
      {hidden > 0 && (
        <button type="button" className="show-more faint" onClick={() => setAll(true)}>
          Show {figure(hidden)} older
        </button>
      )}
    </div>
  );
}
