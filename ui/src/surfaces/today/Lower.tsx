// The end of the briefing: where you left off, and the inbox.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ask } from "../../api/hooks";
import { Answered } from "../../kit/states";
import { useStore } from "../../kit/store";
import { started } from "../../shell/panels";
import { useScope } from "../../shell/scope";
import { InboxList } from "../inbox/InboxList";
import { useFreshProjects } from "../projects/fresh";
import { LeftOffRows } from "./LeftOff";
import { Part } from "./Sentence";

export function Lower() {
  const leftOff = useQuery({ ...ask("left_off", { project: useScope() }), placeholderData: keepPreviousData });
  return (
    <>
      <Part of="left_off" title="Where you left off" more="All projects">
        <Answered query={leftOff}>{(rows) => <LeftOffRows rows={rows} />}</Answered>
      </Part>
      <Part of="inbox" title="Inbox" more="All captures">
        <InboxList most={5} />
      </Part>
      {/* Reading every repository would take the processor from the start, which shows them as last read. */}
      {useStore(started) && <Freshen />}
    </>
  );
}

function Freshen() {
  useFreshProjects();
  return null;
}
