// Agents → Traces: every run, or one of them.

import "../../renderer/renderer.css";
import "./traces.css";
import { RunList } from "./RunList";
import { RunScreen } from "./RunScreen";

export function Traces({ run, query }: { run?: number; query?: string }) {
  return (
    <div className="screen wide traces">{run ? <RunScreen id={run} query={query} /> : <RunList query={query} />}</div>
  );
}
