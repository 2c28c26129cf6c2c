// Every table of an app, shown on a page or not, with its ways in and out.

import { Download, Upload } from "lucide-react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";
import { counted } from "../../kit/words";
import { exportRows, importRows } from "./open";

export function Tables({ app }: { app: string }) {
  const tables = useAnswer("stored_tables", { app });
  return (
    <Section title="Tables" about="Bring rows in from a spreadsheet, or take them out as CSV, Excel or JSON.">
      <Answered query={tables}>
        {(tables) => (
          <ul className="card rows entries">
            {tables.length === 0 && <li className="soft">This app has no tables.</li>}
            {tables.map(({ name, label, rows, importable }) => (
              <li key={name}>
                <div className="grow">
                  <h3>{label}</h3>
                  <p className="faint digits">
                    {counted(rows, "row")}
                    {!importable && " · only the app itself adds rows"}
                  </p>
                </div>
                <div className="line">
                  <Button
                    icon={Upload}
                    aria-label={`Import into ${label}`}
                    disabled={!importable}
                    onClick={() => importRows(app, name)}
                  >
                    Import…
                  </Button>
                  <Button icon={Download} aria-label={`Export ${label}`} onClick={() => exportRows(app, name)}>
                    Export…
                  </Button>
                </div>
              </li>
            ))}
          </ul>
        )}
      </Answered>
    </Section>
  );
}
