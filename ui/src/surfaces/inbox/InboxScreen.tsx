// The inbox: captures that wait to be filed, and those that were lately.

import { Inbox, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { spell } from "../../kit/shortcuts";
import { Empty } from "../../kit/states";
import { CAPTURE_SHORTCUT, openCapture } from "./capture";
import { InboxList } from "./InboxList";

const VIEWS = { waiting: "Waiting", filed: "Filed" };

export function InboxScreen() {
  const [view, setView] = useState<keyof typeof VIEWS>("waiting");
  const filed = view === "filed";
  return (
    <div className="screen">
      <Heading
        title="Inbox"
        about={filed ? "These are kept for 30 days." : "Capture now, file later."}
        actions={
          <>
            <Segments of="Captures" choices={VIEWS} value={view} onChange={setView} />
            <Button look="primary" icon={Plus} onClick={() => openCapture()}>
              New capture
            </Button>
          </>
        }
      />
      <InboxList
        key={view}
        most={50}
        filed={filed}
        empty={
          <Empty icon={Inbox} title={filed ? "Nothing has been filed lately." : "The inbox is empty."}>
            <p className="faint">
              Capture with {spell(CAPTURE_SHORTCUT)}, from the palette, Ask or the tray, or with{" "}
              <code>whittle capture</code>.
            </p>
          </Empty>
        }
      />
    </div>
  );
}
