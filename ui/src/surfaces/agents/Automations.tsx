// Everything that runs on a clock, and what apps propose.

import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { useScoped } from "../../shell/scope";
import { AutomationList } from "./AppSchedules";
import { NewScheduleDialog } from "./ScheduleDialog";

export function Automations({ schedule }: { schedule?: number }) {
  const apps = useAnswer("apps", {}).data ?? [];
  const [adding, setAdding] = useState(false);
  return (
    <div className="screen">
      <Heading
        title="Automations"
        about="They run while Whittle does, even with its window closed."
        actions={
          apps.length > 0 && (
            <Button look="primary" icon={Plus} shortcut="n" onClick={() => setAdding(true)}>
              New schedule
            </Button>
          )
        }
      />
      <Answered
        query={useScoped(useAnswer("automations", {}), ({ work }, has) =>
          work.kind === "operation" ? has.app(work.app) : work.kind === "workflow" && has.workflow(work.workflow),
        )}
      >
        {(all) =>
          all.length > 0 ? (
            <>
              <h2 className="unseen">Schedules</h2>
              <AutomationList all={all} opened={schedule} />
            </>
          ) : (
            <div className="card">
              <Empty icon={CalendarClock} title="Nothing runs on a schedule yet.">
                <p className="faint">
                  {apps.length > 0
                    ? "Put an app's operation or a workflow on one. Schedules that apps propose appear here too."
                    : "Build an app that fetches feeds each hour or writes a report on Fridays, and it appears here."}
                </p>
              </Empty>
            </div>
          )
        }
      </Answered>
      {adding && <NewScheduleDialog apps={apps} onClose={() => setAdding(false)} />}
    </div>
  );
}
