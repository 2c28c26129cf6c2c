// The connections, each a link to its own screen.

import { Cable } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { address } from "../../shell/place";
import { ConnectionRows } from "../connections/Connections";

export function ConnectionList() {
  const manage = (
    <a className="button" href={address({ at: "connections" })}>
      Manage connections
    </a>
  );
  return (
    <Section title="Connections" about="MCP servers, whose tools Ask can use in every project." actions={manage}>
      <Answered query={useAnswer("connections", {})}>
        {(all) =>
          all.length > 0 ? (
            <ConnectionRows connections={all} />
          ) : (
            <div className="card">
              <Empty icon={Cable} title="No connections yet." />
            </div>
          )
        }
      </Answered>
    </Section>
  );
}
