// Every app, and the starters.

import { FileSpreadsheet, Hammer, LayoutGrid } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { useScoped } from "../../shell/scope";
import { ImportApp } from "../data/ImportApp";
import { Trash } from "../data/Trash";
import { startFromSheet } from "../sheets/open";
import { proposeIdea } from "../today/idea";
import { AppCards } from "./AppCards";
import { Starters } from "./Starters";

export function Apps() {
  const apps = useScoped(useAnswer("apps", {}), ({ id }, has) => has.app(id));
  const build = (
    <Button look="primary" icon={Hammer} shortcut="n" onClick={() => proposeIdea("")}>
      Build an app
    </Button>
  );
  return (
    <div className="screen">
      <Heading
        title="Apps"
        actions={
          <>
            <ImportApp />
            <Button icon={FileSpreadsheet} onClick={startFromSheet}>
              From a spreadsheet…
            </Button>
            {build}
          </>
        }
      />
      <Answered query={apps}>
        {(apps) =>
          apps.length > 0 ? (
            <>
              <h2 className="unseen">Your apps</h2>
              <AppCards apps={apps} />
            </>
          ) : (
            <div className="card">
              <Empty
                icon={LayoutGrid}
                title="No apps yet. Describe one to build, start from a spreadsheet, or add a starter."
              />
            </div>
          )
        }
      </Answered>
      <Starters />
      <Trash />
    </div>
  );
}
