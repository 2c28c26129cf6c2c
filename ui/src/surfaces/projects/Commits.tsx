// A project's latest commits, each of which opens to its files.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight, GitCommitHorizontal } from "lucide-react";
import { useState } from "react";
import type { RepoCommit } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Answered, Empty } from "../../kit/states";
import { Changes } from "./Changes";
import { shortId, When } from "./words";

const [FIRST, MORE, MOST] = [8, 40, 1000];

export function Commits({ project }: { project: number }) {
  const [count, setCount] = useState(FIRST);
  const asked = ask("project_commits", { project, count: count + 1 });
  const query = useQuery({ ...asked, staleTime: 0, placeholderData: keepPreviousData });
  return (
    <Answered query={query}>
      {(commits) =>
        commits.length === 0 ? (
          <Empty icon={GitCommitHorizontal} title="No commits yet." />
        ) : (
          <>
            <ol className="repo-list">
              {commits.slice(0, count).map((commit) => (
                <Commit key={commit.id} project={project} commit={commit} />
              ))}
            </ol>
            {(commits.length > count || query.isPlaceholderData) && count < MOST && (
              <button type="button" className="show-more soft" onClick={() => setCount(count + MORE)}>
                Show older commits
              </button>
            )}
          </>
        )
      }
    </Answered>
  );
}

function Commit({ project, commit: { id, summary, author, at } }: { project: number; commit: RepoCommit }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button type="button" className="repo-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="grow clip" title={summary}>
          {summary}
        </span>
        <span className="faint clip repo-author">{author}</span>
        <span className="faint">
          <When at={at} />
        </span>
        <code className="faint">{shortId(id)}</code>
      </button>
      {open && (
        <div className="repo-commit">
          <Changes project={project} commit={id} />
        </div>
      )}
    </li>
  );
}
