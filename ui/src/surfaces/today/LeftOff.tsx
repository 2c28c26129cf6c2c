// The projects and apps that changed last, each with the ways back into it.

import { FileDiff, FolderGit2, GitBranch, SquareArrowOutUpRight, SquareTerminal } from "lucide-react";
import { useState } from "react";
import type { LeftOff } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { IconButton } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import { moment } from "../../kit/locale";
import { since } from "../../kit/time";
import { go } from "../../shell/navigation";
import { address, type Place } from "../../shell/place";

const DiffDialog = lazily(async () => (await import("./DiffDialog")).DiffDialog);

export function LeftOffRows({ rows }: { rows: LeftOff[] }) {
  // Held here, so that it stays open if its row is pushed off the list.
  const [diffed, setDiffed] = useState<LeftOff | null>(null);
  return (
    <>
      {rows.length > 0 ? (
        <ul className="card rows left-off">
          {rows.map((row) => (
            <Row key={address(placeOf(row))} row={row} onDiff={() => setDiffed(row)} />
          ))}
        </ul>
      ) : (
        <p className="card today-none soft">
          Projects and apps that you change show here.{" "}
          <a className="link" href={address({ at: "projects" })}>
            Pick your projects’ folder
          </a>
        </p>
      )}
      {diffed && <DiffDialog row={diffed} onClose={() => setDiffed(null)} />}
    </>
  );
}

const placeOf = ({ subject }: LeftOff): Place =>
  subject.kind === "app" ? { at: "app", app: subject.app, path: "/" } : { at: "project", project: subject.project };

function Row({ row, onDiff }: { row: LeftOff; onDiff: () => void }) {
  const { subject, name, note, changedAt } = row;
  const says = (program: string) => `Opened ${name} in ${program}`;
  const inProject = useCommand("project_open", { says });
  const inWorkspace = useCommand("app_terminal", { says });
  const isApp = subject.kind === "app";
  return (
    <li>
      <a className="line" href={address(placeOf(row))}>
        {isApp ? <AppIcon name={subject.icon} /> : <FolderGit2 />}
        <h3 className="clip">{name}</h3>
      </a>
      {!isApp && subject.branch && (
        <span className="line faint left-off-branch">
          <GitBranch />
          <span className="clip mono">{subject.branch}</span>
        </span>
      )}
      <span className="grow clip soft" title={note}>
        {note}
      </span>
      <span className="faint digits" title={moment(changedAt)}>
        {since(changedAt)}
      </span>
      <span className="line left-off-actions">
        <IconButton
          label={isApp ? `Go to ${name}` : `Open ${name} in the editor`}
          icon={SquareArrowOutUpRight}
          onClick={() => (isApp ? go(placeOf(row)) : inProject.mutate({ project: subject.project, opener: "editor" }))}
        />
        <IconButton
          label={`Terminal in ${name}`}
          icon={SquareTerminal}
          onClick={() =>
            isApp
              ? inWorkspace.mutate({ app: subject.app })
              : inProject.mutate({ project: subject.project, opener: "terminal" })
          }
        />
        <IconButton label={`Diff of ${name}`} icon={FileDiff} onClick={onDiff} />
      </span>
    </li>
  );
}
