// A workflow as a form on an app's page.

import "./workflows.css";
import { useAnswer } from "../../api/hooks";
import { useKept } from "../../kit/store";
import { address } from "../../shell/place";
import { RunForm } from "./RunForm";
import { RunView } from "./RunView";

export function PageWorkflow({ id }: { id: number }) {
  const { data: workflow } = useAnswer("workflow", { workflow: id });
  const [latest] = useAnswer("workflow_runs", { workflow: id }).data ?? [];
  // A run of long ago would only be in the way here.
  const [started, setStarted] = useKept(`workflow started ${id}`, Infinity);
  if (!workflow) return null;
  const { name } = workflow.definition;
  const running = latest?.status === "running";
  return (
    <section className="card padded stack page-form page-workflow" aria-label={name}>
      <header>
        <h2>{name}</h2>
        <p className="soft">
          {workflow.about.map(({ description, appName }) => `${description} (${appName})`).join(" → ")}{" "}
          <a className="link" href={address({ at: "workflows", workflow: id })}>
            Steps
          </a>
        </p>
      </header>
      <RunForm workflow={workflow} latest={latest} onStart={setStarted} />
      {latest && (running || latest.id >= started) && <RunView run={latest} seen={workflow.fingerprint} />}
    </section>
  );
}
