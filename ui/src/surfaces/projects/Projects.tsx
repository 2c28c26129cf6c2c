// Every project, with what git says of it.

import "../../renderer/renderer.css";
import "./projects.css";
import { FolderCog, FolderGit2, Plus, RefreshCw, SearchX } from "lucide-react";
import { useState } from "react";
import type { Project, ProjectDomain } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Heading } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { Notice } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { Answered, Empty, Failed } from "../../kit/states";
import { useKept } from "../../kit/store";
import { counted } from "../../kit/words";
import { SearchBox } from "../../renderer/SearchBox";
import { AddFolder, Folders } from "./Folders";
import { useFreshProjects } from "./fresh";
import { NewProject } from "./NewProject";
import { ProjectTable } from "./ProjectTable";
import { domainChoices } from "./words";

export function Projects() {
  const projects = useAnswer("projects", {});
  const folders = useAnswer("project_folders", {}).data;
  const reading = useFreshProjects();
  const [dialog, open] = useState<"new" | "folders">();
  const close = () => open(undefined);
  const count = projects.data?.length ?? 0;
  const actions = (
    <>
      {!!folders?.length && (
        <>
          <IconButton
            label="Read them again"
            icon={RefreshCw}
            shortcut="r"
            busy={reading.isFetching}
            onClick={() => reading.refetch()}
          />
          <Button icon={FolderCog} onClick={() => open("folders")}>
            Folders
          </Button>
        </>
      )}
      <Button look={count > 0 ? "primary" : "plain"} icon={Plus} shortcut="n" onClick={() => open("new")}>
        New project
      </Button>
    </>
  );
  const about = folders?.length
    ? `${counted(count, "project")} in ${counted(folders.length, "folder")}.`
    : "The state of everything that you are working on.";
  return (
    <div className="screen wide projects">
      <Heading title="Projects" about={about} actions={actions} />
      {reading.error && <Failed message={reading.error.message} retry={reading.refetch} />}
      {folders?.map(
        ({ id, fault }) =>
          fault && (
            <Notice key={id} is="warn">
              {fault}
            </Notice>
          ),
      )}
      <Answered query={projects}>
        {(all) => (all.length > 0 ? <Filtered all={all} /> : folders && <None hasFolders={folders.length > 0} />)}
      </Answered>
      {dialog === "new" && <NewProject folders={folders ?? []} onClose={close} />}
      {dialog === "folders" && <Folders folders={folders ?? []} onClose={close} />}
    </div>
  );
}

function None({ hasFolders }: { hasFolders: boolean }) {
  const title = hasFolders
    ? "There are no directories in your folders yet."
    : "Add the folder that holds your projects. Each folder in it gets a row.";
  return (
    <div className="card">
      <Empty icon={FolderGit2} title={title}>
        <AddFolder look="primary">Add a folder</AddFolder>
      </Empty>
    </div>
  );
}

const SHOWS = { all: "All", changed: "Uncommitted", ahead: "Ahead", behind: "Behind" };
const UNFILTERED = { search: "", show: "all" as keyof typeof SHOWS, domain: "" as ProjectDomain | "" };

function passes(project: Project, { search, show, domain }: typeof UNFILTERED) {
  const { name, origin, summary, status, connections } = project;
  const counts = { all: 1, changed: status?.tree.files, ...status?.upstream };
  const words = [name, origin, summary, status?.branch, ...connections.map(({ name }) => name)];
  return !!counts[show] && (!domain || domain === project.domain) && (!search || hasWords(words.join(" "), search));
}

function Filtered({ all }: { all: Project[] }) {
  const [filter, setFilter] = useKept("project filter", UNFILTERED);
  const shown = all.filter((project) => passes(project, filter));
  return (
    <div className="stack">
      <search className="line wrap project-filters">
        <SearchBox
          name="projects"
          search={filter.search}
          waiting={false}
          onSearch={(search) => setFilter({ ...filter, search })}
        />
        <Segments of="Show" choices={SHOWS} value={filter.show} onChange={(show) => setFilter({ ...filter, show })} />
        <Select
          aria-label="Domain to show"
          value={filter.domain}
          choices={domainChoices().with(0, { value: "", label: "All domains" })}
          onChange={(domain) => setFilter({ ...filter, domain })}
        />
      </search>
      <div className="card repo-card">
        {shown.length > 0 ? (
          <ProjectTable projects={shown} />
        ) : (
          <Empty icon={SearchX} title="No project matches these filters.">
            <Button onClick={() => setFilter(UNFILTERED)}>Clear filters</Button>
          </Empty>
        )}
      </div>
    </div>
  );
}
