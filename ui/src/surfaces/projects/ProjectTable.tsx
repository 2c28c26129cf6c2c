// The rows of Projects, sorted by any column.

import { ArrowDown, ArrowUp, Code, Plug, SquareTerminal } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, memo, useDeferredValue, useState } from "react";
import type { Project } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { saved, useStore } from "../../kit/store";
import { counted } from "../../kit/words";
import { go } from "../../shell/navigation";
import { address } from "../../shell/place";
import { useScope } from "../../shell/scope";
import { useOpen } from "./openers";
import { Branch, DOMAINS, drift, RepoState, When } from "./words";

/** What each column sorts by. A row with nothing there goes last. */
const COLUMNS = {
  Project: ({ name }) => name,
  Branch: ({ status }) => status?.branch,
  State: ({ status, summary }) => `${status?.state} ${summary}`,
  "Last commit": ({ status }) => status?.lastCommit && -status.lastCommit.at,
  Domain: ({ domain }) => domain,
} satisfies Record<string, (project: Project) => string | number | null | undefined>;
type Column = keyof typeof COLUMNS;

const order = saved<{ by: Column; turned: boolean }>("project order", { by: "Project", turned: false });
const WORDS = new Intl.Collator(undefined, { numeric: true });
/** A screenful is drawn first. */
const [SCREENFUL, PAGE] = [20, 250];

function sorted(projects: Project[], by: Column, turned: boolean) {
  return projects.toSorted((first, second) => {
    const [a, b] = [COLUMNS[by](first), COLUMNS[by](second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (typeof a === "number" ? a - Number(b) : WORDS.compare(a, `${b}`)) * (turned ? -1 : 1);
  });
}

function moveByArrows(event: KeyboardEvent<HTMLElement>) {
  const row = (event.target as HTMLElement).closest("tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("a")?.focus();
}

export function ProjectTable({ projects }: { projects: Project[] }) {
  const { by, turned } = useStore(order);
  const [most, setMost] = useState(PAGE);
  const drawn = useDeferredValue(most, SCREENFUL);
  const { mutate } = useOpen();
  const scope = useScope();
  const Arrow = turned ? ArrowUp : ArrowDown;
  return (
    <>
      <table className="project-table" aria-label="Projects">
        <thead>
          <tr>
            {(Object.keys(COLUMNS) as Column[]).map((column) => (
              <th key={column} aria-sort={column === by ? (turned ? "descending" : "ascending") : undefined}>
                <button
                  type="button"
                  className="line faint"
                  aria-label={`Sort by ${column.toLowerCase()}`}
                  onClick={() => order.set({ by: column, turned: column === by && !turned })}
                >
                  {column}
                  {column === by && <Arrow />}
                </button>
              </th>
            ))}
            <th className="unseen">Actions</th>
          </tr>
        </thead>
        <tbody onKeyDown={moveByArrows}>
          {sorted(projects, by, turned)
            .slice(0, drawn)
            .map((project) => (
              <Row key={project.id} project={project} selected={project.id === scope} open={mutate} />
            ))}
        </tbody>
      </table>
      {projects.length > most && (
        <button type="button" className="show-more soft" onClick={() => setMost(most + PAGE)}>
          Show {counted(Math.min(PAGE, projects.length - most), "more project")}
        </button>
      )}
    </>
  );
}

type RowProps = { project: Project; selected: boolean; open: ReturnType<typeof useOpen>["mutate"] };

/** The list is asked for again as rows fill, and few of them change. */
const Row = memo(({ project, selected, open }: RowProps) => {
  const { id, name, path, origin, domain, status } = project;
  const [commit, hub] = [status?.lastCommit, { at: "project", project: id } as const];
  const connections = project.connections.map(({ name }) => name).join(", ");
  const follow = ({ target }: MouseEvent) => (target as Element).closest("a, button") || go(hub);
  return (
    <tr aria-current={selected || undefined} onClick={follow}>
      <td>
        <a className="clip" href={address(hub)} title={path}>
          {name}
        </a>
        <p className="faint clip" title={status?.remote ?? undefined}>
          {origin}
        </p>
      </td>
      <td>
        <Branch status={status} />
        <p className="faint clip digits">
          {[status?.worktreeOf && "Worktree", status?.upstream && drift(status.upstream)].filter(Boolean).join(" · ")}
        </p>
      </td>
      <td>
        <RepoState project={project} />
        <p className="faint clip project-fault" title={status?.fault ?? undefined}>
          {status?.fault}
        </p>
      </td>
      <td>
        <p className="clip soft" title={commit?.summary}>
          {commit?.summary}
        </p>
        {commit && (
          <p className="faint clip">
            <When at={commit.at} /> · {commit.author}
          </p>
        )}
      </td>
      <td>
        {domain && <p className="soft">{DOMAINS[domain]}</p>}
        {connections && (
          <p className="line faint" title={`Connections: ${connections}`}>
            <Plug />
            <span className="clip">{connections}</span>
          </p>
        )}
      </td>
      <td className="project-actions">
        <IconButton
          label={`Open ${name} in the editor`}
          icon={Code}
          onClick={() => open({ project: id, opener: "editor" })}
        />
        <IconButton
          label={`Open a terminal in ${name}`}
          icon={SquareTerminal}
          onClick={() => open({ project: id, opener: "terminal" })}
        />
      </td>
    </tr>
  );
});
