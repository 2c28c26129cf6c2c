// The default model and where it runs, and what is going on out of sight.

import { Cloud, Laptop } from "lucide-react";
import { useAnswer } from "../api/hooks";
import { Status } from "../kit/Status";
import { counted, LOCATIONS } from "../kit/words";
import { WaitingButton } from "../surfaces/approvals/WaitingButton";
import { address } from "./place";

export function StatusBar() {
  const running = useAnswer("builds", {}).data?.filter((build) => build.working) ?? [];
  const needs = useAnswer("needs", {}).data;
  const only = running.length === 1 ? running[0] : undefined;
  return (
    <footer className="status-bar">
      <a href={address({ at: "settings", page: "models" })} title="Default model">
        <DefaultModel />
      </a>
      <span className="grow" />
      {running.length > 0 && (
        <a href={address(only ? { at: "build", build: only.id } : { at: "today" })}>
          <Status is="running">{counted(running.length, "build")} running</Status>
        </a>
      )}
      <WaitingButton />
      {needs && (needs.length === 0 || needs.some(({ subject }) => subject.kind !== "approval")) && (
        <a href={address({ at: "needs" })}>
          {needs.length === 0 ? (
            "Nothing needs you"
          ) : (
            <Status is="needs_you">{`${needs.length} ${needs.length === 1 ? "needs" : "need"} you`}</Status>
          )}
        </a>
      )}
    </footer>
  );
}

function DefaultModel() {
  const routing = useAnswer("routing_preview", { model: null, classification: "internal" }).data;
  if (!routing) return null;
  if (!routing.model || !routing.location) return <Status is="off">No model</Status>;
  return (
    <>
      {routing.location === "local" ? <Laptop /> : <Cloud />}
      {LOCATIONS[routing.location]}
      <span className="mono clip">{routing.model}</span>
    </>
  );
}
