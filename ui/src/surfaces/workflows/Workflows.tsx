// Agents → Workflows: the list, one workflow, or the editor.

import "./workflows.css";
import { History, Plus, Workflow as WorkflowIcon } from "lucide-react";
import { useState } from "react";
import type { WorkflowDefinition } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { GradualRows } from "../../kit/gradual";
import { Heading } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { useKept } from "../../kit/store";
import { ago } from "../../kit/time";
import { counted } from "../../kit/words";
import { address } from "../../shell/place";
import { useScoped } from "../../shell/scope";
import { Editor } from "./Editor";
import { RecentCalls } from "./RecentCalls";
import { RunWord } from "./RunView";
import { WorkflowScreen } from "./WorkflowScreen";

export function Workflows({ workflow }: { workflow?: number }) {
  // Kept, so that a look at an app does not lose the editing.
  const [draft, setDraft] = useKept<WorkflowDefinition | null>(`workflow draft ${workflow}`, null);
  return (
    <div className="screen" key={workflow}>
      {draft ? (
        <Editor workflow={workflow} definition={draft} onChange={setDraft} />
      ) : workflow ? (
        <WorkflowScreen id={workflow} onEdit={setDraft} />
      ) : (
        <List onDraft={setDraft} />
      )}
    </div>
  );
}

function List({ onDraft }: { onDraft: (draft: WorkflowDefinition) => void }) {
  const [picking, setPicking] = useState(false);
  const actions = (
    <>
      <Button icon={Plus} onClick={() => onDraft({ name: "", parameters: [], steps: [] })}>
        New workflow
      </Button>
      <Button look="primary" icon={History} onClick={() => setPicking(true)}>
        Save recent steps
      </Button>
    </>
  );
  return (
    <>
      <Heading title="Workflows" about="Steps that you repeat, saved to run in one go." actions={actions} />
      <Answered query={useScoped(useAnswer("workflows", {}), ({ id }, has) => has.workflow(id))}>
        {(workflows) =>
          workflows.length === 0 ? (
            <div className="card">
              <Empty
                icon={WorkflowIcon}
                title="No workflows yet. Do the steps once in your apps, then save them here."
              />
            </div>
          ) : (
            <GradualRows name="workflows" as="div">
              {workflows.map(({ id, name, steps, lastStatus, lastAt }) => (
                <a key={id} href={address({ at: "workflows", workflow: id })}>
                  <span className="grow clip">
                    {name} <span className="faint">· {counted(steps, "step")}</span>
                  </span>
                  {lastAt !== null && <span className="faint">{ago(lastAt)}</span>}
                  <RunWord status={lastStatus} />
                </a>
              ))}
            </GradualRows>
          )
        }
      </Answered>
      {picking && <RecentCalls onDraft={onDraft} onClose={() => setPicking(false)} />}
    </>
  );
}
