// What git says of a project, as the person reads it.

import "./projects.css";
import { FolderTree, GitBranch, GitCommitHorizontal } from "lucide-react";
import type { Project, ProjectDomain, RepoStatus, RepoUpstream, RepoState as State } from "../../api/bindings";
import { calendarDay, moment } from "../../kit/locale";
import { Status, type StatusName } from "../../kit/Status";
import { ago } from "../../kit/time";

export const DOMAINS: Record<ProjectDomain, string> = {
  work: "Work",
  personal: "Personal",
  research: "Research",
  community: "Community",
};

/** `inherited` is what the folder gives to a project that has none. */
export function domainChoices(inherited?: ProjectDomain | null) {
  const own = (Object.keys(DOMAINS) as ProjectDomain[]).map((value) => ({ value, label: DOMAINS[value] }));
  return [{ value: "" as const, label: inherited ? `As its folder: ${DOMAINS[inherited]}` : "No domain" }, ...own];
}

export const WORK_MEANS = "New work here starts as Internal.";

const STATES: Record<State, StatusName> = {
  clean: "ok",
  changed: "warn",
  conflicted: "needs_you",
  empty: "info",
  bare: "info",
  folder: "off",
  missing: "fail",
  broken: "fail",
};

export function RepoState({ project: { status, summary } }: { project: Project }) {
  if (!status) return <Status is="not_run">{summary}</Status>;
  return (
    <Status is={status.operation ? "needs_you" : STATES[status.state]}>
      <span className="clip" title={summary}>
        {summary}
      </span>
    </Status>
  );
}

export function Branch({ status }: { status: RepoStatus | null }) {
  const name = status?.detached ? `detached ${shortId(status.lastCommit?.id ?? "")}` : status?.branch;
  if (!status || !name) return null;
  const Icon = status.detached ? GitCommitHorizontal : status.worktreeOf ? FolderTree : GitBranch;
  return (
    <span className="line repo-branch" title={name}>
      <Icon />
      <span className="clip mono">{name}</span>
    </span>
  );
}

export function drift({ gone, ahead, behind }: RepoUpstream): string {
  if (gone) return "Upstream is gone";
  return [ahead && `${ahead} ahead`, behind && `${behind} behind`].filter(Boolean).join(", ") || "Up to date";
}

export const shortId = (id: string) => id.slice(0, 7);

const MONTH_MS = 30 * 86_400_000;

export function When({ at }: { at: number }) {
  return (
    // The exact moment is worked out only if it is wanted, as there can be hundreds of these.
    <time onPointerEnter={(event) => event.currentTarget.setAttribute("title", moment(at))}>
      {Date.now() - at < MONTH_MS ? ago(at) : calendarDay(at)}
    </time>
  );
}

/** The last part of a path, on any system. */
export const folderName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;
