// Ready-made apps, which need no model.

import { FileSpreadsheet, Plus } from "lucide-react";
import { useAnswer, useCommand } from "../../api/hooks";
import { AppTile } from "../../kit/AppIcon";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { openApp } from "../../shell/navigation";
import { joinScope } from "../../shell/scope";
import { startFromSheet } from "../sheets/open";

export function useAddStarter() {
  return useCommand("app_new", {
    says: (app) => `${app.name} is ready`,
    done: (app) => {
      joinScope(app.id);
      openApp(app.id);
    },
  });
}

export function Starters() {
  const starters = useAnswer("starters", {});
  const add = useAddStarter();
  return (
    <Section title="Starters" about="These need no model.">
      <Answered query={starters}>
        {(starters) => (
          <ul className="card rows">
            <li>
              <span className="tile">
                <FileSpreadsheet />
              </span>
              <div className="grow">
                <h3>Start from a spreadsheet</h3>
                <p className="soft">Drop a CSV, TSV, Excel, ODS or JSON file anywhere in this window</p>
              </div>
              <Button onClick={startFromSheet}>Choose a file…</Button>
            </li>
            {starters.map(({ id, name, icon, description }) => (
              <li key={id}>
                <AppTile icon={icon} />
                <div className="grow">
                  <h3>{name}</h3>
                  <p className="soft">{description}</p>
                </div>
                <Button
                  icon={Plus}
                  aria-label={`Add ${name}`}
                  busy={add.isPending && add.variables.starter === id}
                  onClick={() => add.mutate({ app: null, starter: id })}
                >
                  Add
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Answered>
    </Section>
  );
}
