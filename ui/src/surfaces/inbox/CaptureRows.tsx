// Captures as rows, each with what it can become.

import { CircleCheck, Hammer, type LucideIcon, NotebookText, Rows3, Shield, Trash2, Undo2 } from "lucide-react";
import { type MouseEvent, useState } from "react";
import type { CaptureFiled, InboxCapture } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import { ago } from "../../kit/time";
import { toast } from "../../kit/toast";
import { CLASSIFICATIONS } from "../../kit/words";
import { address } from "../../shell/place";
import { ProjectBadge } from "./projects";
import { placeOfNote, useTriage } from "./triage";
import { useRowKeys } from "./useRowKeys";

const CaptureDialog = lazily(async () => (await import("./CaptureDialog")).CaptureDialog);
const ToCommitment = lazily(async () => (await import("./ToCommitment")).ToCommitment);
const ToRow = lazily(async () => (await import("./ToRow")).ToRow);

/** More than three lines can hold. */
const SHOWN_LENGTH = 600;

export function CaptureRows({ captures, scoped }: { captures: InboxCapture[]; scoped: boolean }) {
  return (
    <ul className="captures" {...useRowKeys()}>
      {captures.map((capture) => (
        <Row key={capture.id} capture={capture} scoped={scoped} />
      ))}
    </ul>
  );
}

function Row({ capture, scoped }: { capture: InboxCapture; scoped: boolean }) {
  const { id, text, classification, source, filed } = capture;
  const [open, setOpen] = useState<"edit" | "commitment" | HTMLElement | null>(null);
  const close = () => setOpen(null);
  const { toNote, toIdea, putBack } = useTriage(capture);
  const restore = useCommand("capture_restore", { says: "Restored" });
  const remove = useCommand("capture_delete", {
    done: (deleted) => toast("ok", "Deleted", { label: "Undo", run: () => restore.mutate({ deleted }) }),
  });
  const shown = text.slice(0, SHOWN_LENGTH).replace(/\n\s*\n/g, "\n");
  const name = text.slice(0, 60).split("\n")[0];
  const to = (
    word: string,
    means: string,
    icon: LucideIcon,
    key: string,
    run: (event: MouseEvent<HTMLElement>) => void,
  ) => (
    <Button
      look="quiet"
      icon={icon}
      aria-label={`${word}: ${name}`}
      title={`${means} (${key.toUpperCase()})`}
      data-key={key}
      onClick={run}
    >
      {word}
    </Button>
  );
  return (
    <li>
      <button
        type="button"
        className="capture-words"
        aria-label={`Edit ${shown}`}
        data-key="e"
        data-lead
        onClick={() => setOpen("edit")}
      >
        <span className="prose" dir="auto">
          {shown}
        </span>
      </button>
      <div className="line wrap">
        <div className="line grow faint capture-facts">
          <span className="line capture-class">
            <Shield />
            {CLASSIFICATIONS[classification].label}
          </span>
          <span>{ago(capture.at)}</span>
          {!scoped && <ProjectBadge project={capture.project} />}
          {source && (
            <a className="clip" href={source.address ?? undefined} title={source.title}>
              From {source.title}
            </a>
          )}
        </div>
        <div className="line capture-actions">
          {filed ? (
            <>
              <Became filed={filed} />
              {to("Put back", "Put it back in the inbox", Undo2, "b", putBack)}
            </>
          ) : (
            <>
              {to("Commitment", "Make it a commitment", CircleCheck, "c", () => setOpen("commitment"))}
              {to("Note", "File it as a note in the Library", NotebookText, "n", toNote)}
              {to("Row", "Add it to an app", Rows3, "r", ({ currentTarget }) => setOpen(open ? null : currentTarget))}
              {to("Idea", "Put it in the idea box, to build an app", Hammer, "i", toIdea)}
            </>
          )}
          <IconButton
            label={`Delete ${name}`}
            title="Delete"
            icon={Trash2}
            data-key="Delete"
            onClick={() => remove.mutate({ capture: id })}
          />
        </div>
      </div>
      {open === "edit" && <CaptureDialog text={text} editing={capture} onClose={close} />}
      {open === "commitment" && <ToCommitment capture={id} onClose={close} />}
      {open instanceof HTMLElement && <ToRow anchor={open} capture={capture} onClose={close} />}
    </li>
  );
}

function Became({ filed }: { filed: CaptureFiled }) {
  const apps = useAnswer("apps", {}).data;
  const [words, href] =
    filed.as === "row"
      ? [
          `a row in ${apps?.find(({ id }) => id === filed.app)?.name ?? filed.app}`,
          address({ at: "app", app: filed.app, path: "/" }),
        ]
      : filed.as === "note"
        ? ["a note", address(placeOfNote(filed.entry))]
        : filed.as === "idea"
          ? ["an app idea", address({ at: "today" })]
          : ["a commitment", address({ at: "week" })];
  return (
    <a className="link" href={href}>
      Became {words}
    </a>
  );
}
