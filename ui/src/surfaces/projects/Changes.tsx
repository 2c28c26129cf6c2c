// The files that differ, each of which opens to its diff.

import "./projects.css";
import { ChevronRight, CircleCheck } from "lucide-react";
import { useState } from "react";
import type { RepoChanges, RepoFile, RepoFileKind } from "../../api/bindings";
import { Answered, Empty } from "../../kit/states";
import { counted, humanise } from "../../kit/words";
import { Hunks } from "../review/Diff";
import { useFromDisk } from "./fresh";
import { shortId } from "./words";

/** With no `commit`, what is uncommitted. */
type Source = { project: number; commit?: string };

const FIRST_FILES = 12;
/** A change this small is shown at once. */
const FEW = { files: 3, lines: 40 };

export function Changes(source: Source) {
  const none = source.commit ? "This commit changes no file." : "Nothing is uncommitted.";
  return (
    <Answered query={useFromDisk("project_changes", source)}>
      {(changes) =>
        changes.files.length > 0 ? <Files source={source} {...changes} /> : <Empty icon={CircleCheck} title={none} />
      }
    </Answered>
  );
}

/** What the person did last: whatever is uncommitted, or else the last commit. */
export function ProjectDiff({ project }: { project: number }) {
  return (
    <Answered query={useFromDisk("project_read", { project })}>
      {({ status }) => {
        const commit = status?.tree.files ? undefined : status?.lastCommit;
        return (
          <div className="stack">
            <p className="soft clip">
              {commit ? `Last commit, ${shortId(commit.id)}: ${commit.summary}` : "Uncommitted changes"}
            </p>
            <div className="card repo-card">
              <Changes project={project} commit={commit?.id} />
            </div>
          </div>
        );
      }}
    </Answered>
  );
}

function Files({ source, files, more }: RepoChanges & { source: Source }) {
  const [all, showAll] = useState(false);
  const lines = files.reduce((sum, { added, removed }) => sum + added + removed, 0);
  const isSmall = files.length <= FEW.files && lines <= FEW.lines;
  const shown = all ? files : files.slice(0, FIRST_FILES);
  return (
    <>
      <ul className="repo-list">
        {shown.map((file) => (
          <File key={`${file.kind} ${file.id}`} source={source} file={file} startsOpen={isSmall} />
        ))}
      </ul>
      {shown.length < files.length ? (
        <button type="button" className="show-more soft" onClick={() => showAll(true)}>
          Show {counted(files.length - shown.length, "more file")}
        </button>
      ) : (
        more > 0 && <p className="faint repo-note">And {counted(more, "more file")}, not listed.</p>
      )}
    </>
  );
}

const LETTERS: Record<RepoFileKind, string> = {
  added: "A",
  modified: "M",
  deleted: "D",
  renamed: "R",
  untracked: "U",
  conflicted: "!",
};

function File({ source, file, startsOpen }: { source: Source; file: RepoFile; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  const { path, from, kind, added, removed } = file;
  return (
    <li>
      <button type="button" className="repo-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="grow clip mono" title={path}>
          {path}
          {from && <span className="faint"> ← {from}</span>}
        </span>
        <span className="faint digits repo-counts">
          {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
        </span>
        <abbr className="mono repo-kind" data-kind={kind} title={humanise(kind)}>
          {LETTERS[kind]}
        </abbr>
      </button>
      {open && <Patch key={`${added} ${removed}`} source={source} file={file.id} />}
    </li>
  );
}

function Patch({ source, file }: { source: Source; file: string }) {
  return (
    <div className="repo-patch">
      <Answered query={useFromDisk("project_patch", { ...source, file })}>
        {({ hunks, note }) => (
          <>
            <Hunks hunks={hunks} />
            {note && <p className="faint repo-note">{note}</p>}
          </>
        )}
      </Answered>
    </div>
  );
}
