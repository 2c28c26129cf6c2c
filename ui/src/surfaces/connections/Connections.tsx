// The MCP servers that the person added.

import { Cable, Download, Plus } from "lucide-react";
import { useState } from "react";
import type { Connection } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { CLASSIFICATIONS, counted } from "../../kit/words";
import { address } from "../../shell/place";
import { useScoped } from "../../shell/scope";
import { ConnectionDialog } from "./ConnectionDialog";
import { ConnectionScreen } from "./ConnectionScreen";
import { ImportDialog } from "./ImportDialog";
import { lineOf, StateOf, Tile } from "./parts";
import "./connections.css";

export function Connections({ connection }: { connection?: number }) {
  return <div className="screen">{connection ? <ConnectionScreen key={connection} id={connection} /> : <List />}</div>;
}

function List() {
  const [open, setOpen] = useState<"add" | "import">();
  const close = () => setOpen(undefined);
  const actions = (
    <>
      <Button icon={Download} onClick={() => setOpen("import")}>
        Import…
      </Button>
      <Button look="primary" icon={Plus} shortcut="n" onClick={() => setOpen("add")}>
        Add a connection
      </Button>
    </>
  );
  return (
    <>
      <Heading title="Connections" about="MCP servers, whose tools Ask can use." actions={actions} />
      <Answered query={useScoped(useAnswer("connections", {}), ({ id }, has) => has.connection(id))}>
        {(all) =>
          all.length > 0 ? (
            <ConnectionRows connections={all} />
          ) : (
            <div className="card">
              <Empty icon={Cable} title="No connections yet.">
                <p className="faint">Add one for your files, mail or calendar, or import those of Claude or Cursor.</p>
              </Empty>
            </div>
          )
        }
      </Answered>
      {open === "add" && <ConnectionDialog onClose={close} />}
      {open === "import" && <ImportDialog onClose={close} />}
    </>
  );
}

export function ConnectionRows({ connections }: { connections: Connection[] }) {
  return (
    <div className="card rows connections">
      {connections.map((one) => (
        <Row key={one.id} connection={one} />
      ))}
    </div>
  );
}

function Row({ connection }: { connection: Connection }) {
  const { id, name, target, classification, tools, unreviewed, state } = connection;
  return (
    <a href={address({ at: "connections", connection: id })}>
      <Tile target={target} />
      <div className="grow">
        <p className="clip">
          <strong>{name}</strong>{" "}
          <span className="faint">
            {CLASSIFICATIONS[classification].label}
            {tools > 0 && ` · ${counted(tools, "tool")}`}
          </span>
        </p>
        <p className="clip mono faint">{lineOf(target)}</p>
      </div>
      {state === "ok" && unreviewed > 0 ? (
        <Status is="needs_you">{unreviewed} to review</Status>
      ) : (
        <StateOf state={state} />
      )}
    </a>
  );
}
