// The difference between the live release's files and the draft's.

import "./hunks.css";
import type { DiffLine, FileDiff } from "../../api/bindings";

export function Diff({ files }: { files: FileDiff[] }) {
  return files.map(({ path, hunks }) => {
    const lines = hunks.flat();
    const count = (side: string) => lines.filter((line) => sideOf(line) === side).length;
    return (
      <details key={path} className="card diff" open>
        <summary className="line">
          <span className="grow clip mono">{path}</span>
          <span className="faint digits">
            +{count("added")} −{count("removed")}
          </span>
        </summary>
        <Hunks hunks={hunks} />
      </details>
    );
  });
}

export function Hunks({ hunks }: Pick<FileDiff, "hunks">) {
  return hunks.map((hunk, index) => (
    <div key={index} className="hunk mono">
      {hunk.map((line) => (
        <Line key={`${line.before} ${line.after}`} line={line} />
      ))}
    </div>
  ));
}

const sideOf = ({ before, after }: DiffLine) => (before === null ? "added" : after === null ? "removed" : "same");
const SIGNS = { added: "+", removed: "−", same: "" };

function Line({ line }: { line: DiffLine }) {
  const side = sideOf(line);
  return (
    <div className={side}>
      <span aria-hidden>{line.after ?? line.before}</span>
      <span>{SIGNS[side]}</span>
      <code>{line.text}</code>
    </div>
  );
}
