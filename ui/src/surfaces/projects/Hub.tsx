// One project: its state, the ways into it, and all that belongs to it.

import "./projects.css";
import { Code, Copy, Ellipsis, FolderOpen, MessageSquare, SquareTerminal } from "lucide-react";
import type { Project, ProjectOpener } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Select } from "../../kit/fields";
import { Heading, Section } from "../../kit/layout";
import { DropMenu, Item } from "../../kit/menus";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { CLASSIFICATIONS } from "../../kit/words";
import { askAbout } from "../ask/opening";
import { Commitments } from "../inbox/Commitments";
import { Changes } from "./Changes";
import { Commits } from "./Commits";
import { Experiments, NewExperimentButton } from "./Experiments";
import { useFromDisk } from "./fresh";
import { LinkedApps, LinkedConnections } from "./Links";
import { ChooseOpener, useOpen } from "./openers";
import { Runs } from "./Runs";
import { Branch, DOMAINS, domainChoices, drift, RepoState, WORK_MEANS } from "./words";

export function Hub({ project }: { project: number }) {
  useFromDisk("project_read", { project });
  return (
    <div key={project} className="screen wide projects">
      <Answered query={useAnswer("project", { project })}>{(found) => <Body project={found} />}</Answered>
    </div>
  );
}

function Body({ project }: { project: Project }) {
  const { id, name, path, status } = project;
  const state = status?.state;
  const hasTree = state === "clean" || state === "changed" || state === "conflicted" || state === "empty";
  const hasCommits = state === "empty" || !!status?.lastCommit;
  return (
    <>
      <Heading title={name} about={<code>{path}</code>} actions={<Actions project={project} />} />
      <Facts project={project} />
      {status?.fault && <Notice is="fail">Git cannot read this project: {status.fault}.</Notice>}
      {state === "missing" && (
        <Notice is="warn">Its folder is no longer there. If it comes back, so does everything that is here.</Notice>
      )}
      <div className="project-hub">
        {(hasTree || hasCommits) && (
          <div className="project-git">
            {hasTree && (
              <Section title="Changes">
                <div className="card repo-card">
                  <Changes project={id} />
                </div>
              </Section>
            )}
            {hasCommits && (
              <Section title="Commits">
                <div className="card repo-card">
                  <Commits key={status?.lastCommit?.id} project={id} />
                </div>
              </Section>
            )}
          </div>
        )}
        <div>
          <Section title="Commitments">
            <Commitments project={id} />
          </Section>
          <Runs project={id} />
          <Experiments project={id} />
          <LinkedApps project={project} />
          <LinkedConnections project={project} />
        </div>
      </div>
    </>
  );
}

function Actions({ project: { id: project, path, status } }: { project: Project }) {
  const open = useOpen();
  const reveal = useCommand("project_reveal");
  const opens = (opener: ProjectOpener) => ({
    disabled: status?.state === "missing",
    busy: open.isPending && open.variables.opener === opener,
    onClick: () => open.mutate({ project, opener }),
  });
  return (
    <div className="line wrap">
      <Button icon={Code} shortcut="e" {...opens("editor")}>
        Open in editor
      </Button>
      <Button icon={SquareTerminal} shortcut="t" {...opens("terminal")}>
        Terminal
      </Button>
      <Button icon={MessageSquare} aria-label="Ask about this project" onClick={() => askAbout(project)}>
        Ask
      </Button>
      <NewExperimentButton project={project} />
      <DropMenu trigger={<IconButton label="More for this project" icon={Ellipsis} />}>
        <Item icon={FolderOpen} onSelect={() => reveal.mutate({ project })}>
          Show in the file manager
        </Item>
        <Item icon={Copy} onSelect={() => copy(path, "Copied the path")}>
          Copy the path
        </Item>
        <ChooseOpener opener="editor" />
        <ChooseOpener opener="terminal" />
      </DropMenu>
    </div>
  );
}

function Facts({ project }: { project: Project }) {
  const { id, status, origin, ownDomain, classification } = project;
  const folder = useAnswer("project_folders", {}).data?.find(({ id }) => id === project.folder);
  const setDomain = useCommand("project_domain", {
    says: ({ domain }) => (domain ? `Its domain is ${DOMAINS[domain]}` : "It has no domain"),
  });
  return (
    <div className="line wrap project-facts">
      <RepoState project={project} />
      <Branch status={status} />
      {status?.upstream && (
        <span className="soft" title={`Against ${status.upstream.name}, as of the last fetch`}>
          {drift(status.upstream)}
        </span>
      )}
      {status?.worktreeOf && <span className="soft clip">Worktree of {status.worktreeOf}</span>}
      {origin && (
        <span className="soft clip" title={status?.remote ?? undefined}>
          {origin}
        </span>
      )}
      <span className="line project-domain">
        {classification && (
          <span className="badge" title={WORK_MEANS}>
            {CLASSIFICATIONS[classification].label}
          </span>
        )}
        <Select
          aria-label="Domain"
          value={ownDomain ?? ""}
          choices={domainChoices(folder?.domain)}
          onChange={(domain) => setDomain.mutate({ project: id, domain: domain || null })}
        />
      </span>
    </div>
  );
}
