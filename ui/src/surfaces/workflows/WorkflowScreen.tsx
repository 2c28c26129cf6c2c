// One workflow: its steps, its form, its runs and the pages that show it.

import { CalendarClock, Pencil, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { Workflow, WorkflowDefinition } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import { Heading, Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { appAddress, goInstead } from "../../shell/navigation";
import { AutomationList } from "../agents/AppSchedules";
import { ScheduleWorkflowDialog } from "../agents/ScheduleDialog";
import { RunForm } from "./RunForm";
import { RunHeading, RunView } from "./RunView";
import { StepList } from "./StepList";

type Editing = { onEdit: (draft: WorkflowDefinition) => void };

export function WorkflowScreen({ id, onEdit }: { id: number } & Editing) {
  const query = useAnswer("workflow", { workflow: id });
  return <Answered query={query}>{(workflow) => <Loaded workflow={workflow} onEdit={onEdit} />}</Answered>;
}

function Loaded({ workflow, onEdit }: { workflow: Workflow } & Editing) {
  const { id, definition } = workflow;
  const { data: runs = [] } = useAnswer("workflow_runs", { workflow: id });
  const [picked, setPicked] = useState<number>();
  const [open, setOpen] = useState<"schedule" | "remove">();
  const close = () => setOpen(undefined);
  const remove = useCommand("workflow_remove", {
    says: `Removed ${definition.name}`,
    done: () => goInstead({ at: "workflows" }),
  });
  const shown = runs.find((run) => run.id === picked) ?? runs[0];
  const actions = (
    <>
      <Button icon={CalendarClock} onClick={() => setOpen("schedule")}>
        Schedule
      </Button>
      <Button icon={Pencil} onClick={() => onEdit(definition)}>
        Edit
      </Button>
      <IconButton icon={Trash2} label="Remove workflow" onClick={() => setOpen("remove")} />
    </>
  );
  return (
    <>
      <Heading title={definition.name} actions={actions} />
      <Section title="Steps" about="Pressing Run allows these steps for that run, so none of them asks again.">
        <div className="card">
          <StepList workflow={workflow} />
        </div>
        <RunForm workflow={workflow} latest={runs[0]} onStart={() => setPicked(undefined)} />
      </Section>
      {shown && (
        <Section title="Runs">
          <RunView run={shown} seen={workflow.fingerprint} />
          {runs.length > 1 && (
            <div className="card rows workflow-runs">
              {runs.map((run) => (
                <button key={run.id} type="button" aria-pressed={run === shown} onClick={() => setPicked(run.id)}>
                  <RunHeading run={run} />
                </button>
              ))}
            </div>
          )}
        </Section>
      )}
      <Schedules workflow={id} />
      <Pages workflow={workflow} />
      {open === "schedule" && <ScheduleWorkflowDialog workflow={id} name={definition.name} onClose={close} />}
      {open === "remove" && (
        <Confirm
          title={`Remove ${definition.name}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ workflow: id })}
          onClose={close}
        >
          Its runs and its forms go too. The data in your apps stays as it is.
        </Confirm>
      )}
    </>
  );
}

function Schedules({ workflow }: { workflow: number }) {
  const { data: all = [] } = useAnswer("automations", {});
  const own = all.filter(({ work }) => work.kind === "workflow" && work.workflow === workflow);
  return (
    own.length > 0 && (
      <Section title="Schedule">
        <AutomationList all={own} />
      </Section>
    )
  );
}

function Pages({ workflow: { id, pages } }: { workflow: Workflow }) {
  const { data: apps = [] } = useAnswer("apps", {});
  const place = useCommand("workflow_place", {
    says: (_, { shown }) => (shown ? "Put on the page" : "Taken off the page"),
  });
  const all = apps.flatMap((app) =>
    app.pages.map(({ path, title }) => ({
      page: { app: app.id, path },
      value: appAddress(app.id, path),
      label: title === app.name ? title : `${app.name} › ${title}`,
      shown: pages.some((page) => page.app === app.id && page.path === path),
    })),
  );
  const shown = all.filter(({ shown }) => shown);
  const add = (
    <Select
      aria-label="Put on a page"
      value=""
      choices={[{ value: "", label: "Put on a page…" }, ...all.filter(({ shown }) => !shown)]}
      onChange={(chosen) => {
        const page = all.find(({ value }) => value === chosen)?.page;
        if (page) place.mutate({ workflow: id, page, shown: true });
      }}
    />
  );
  return (
    <Section title="Pages" about="It shows as a form at the end of each. The app itself does not change." actions={add}>
      {shown.length > 0 && (
        <ul className="card rows">
          {shown.map(({ page, value, label }) => (
            <li key={value}>
              <a className="grow clip link" href={value}>
                {label}
              </a>
              <IconButton
                icon={X}
                label={`Take off ${label}`}
                onClick={() => place.mutate({ workflow: id, page, shown: false })}
              />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
